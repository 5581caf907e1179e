Collections:
- Name: MSnet
  README: configs/msnet/README.md
  Paper:
    Title: Mutual Suppression Network for Video Prediction using Disentangled Features
    URL: https://arxiv.org/abs/1804.04810
Models:
- Name: msnet_demo
  In Collection: MSnet
  Config: configs/msnet/msnet_demo.py
  Metadata:
    Training Data: Drawn digits
- Name: msnet_kth
  In Collection: MSnet
  Config: configs/msnet/msnet_kth.py
  Metadata:
    Training Data: KTH
- Name: msnet_kth_paper
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_paper.py
  Metadata:
    Training Data: KTH
- Name: msnet_kth_subset
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_subset.py
  Metadata:
    Training Data: KTH subset
- Name: msnet_kth_subset_no_content_critic
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_subset_no_content_critic.py
  Metadata:
    Training Data: KTH subset
- Name: msnet_kth_subset_no_motion_critic
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_subset_no_motion_critic.py
  Metadata:
    Training Data: KTH subset
- Name: msnet_kth_subset_plain_skips
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_subset_plain_skips.py
  Metadata:
    Training Data: KTH subset
- Name: msnet_mmnist
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_mmnist_no_content_critic
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_no_content_critic.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_mmnist_no_motion_critic
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_no_motion_critic.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_mmnist_paper
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_paper.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_mmnist_plain_skips
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_plain_skips.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_videos
  In Collection: MSnet
  Config: configs/msnet/msnet_videos.py
  Metadata:
    Training Data: Your own videos
