Collections:
- Name: SEE-Net
  README: configs/seenet/README.md
  Paper:
    Title: 'Order Matters: Shuffling Sequence Generation for Video Prediction'
    URL: https://arxiv.org/abs/1907.08845
Models:
- Name: seenet_demo
  In Collection: SEE-Net
  Config: configs/seenet/seenet_demo.py
  Metadata:
    Training Data: Drawn digits
- Name: seenet_kth
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth.py
  Metadata:
    Training Data: KTH
- Name: seenet_kth_dis
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_dis.py
  Metadata:
    Training Data: KTH
- Name: seenet_kth_paper
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_paper.py
  Metadata:
    Training Data: KTH
- Name: seenet_kth_subset
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_subset.py
  Metadata:
    Training Data: KTH subset
- Name: seenet_kth_subset_no_shuffle_critic
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_subset_no_shuffle_critic.py
  Metadata:
    Training Data: KTH subset
- Name: seenet_mmnist
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: seenet_mmnist_dis
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist_dis.py
  Metadata:
    Training Data: Moving MNIST
- Name: seenet_mmnist_dis_no_shuffle_critic
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist_dis_no_shuffle_critic.py
  Metadata:
    Training Data: Moving MNIST
- Name: seenet_mmnist_paper
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist_paper.py
  Metadata:
    Training Data: Moving MNIST
- Name: seenet_msr
  In Collection: SEE-Net
  Config: configs/seenet/seenet_msr.py
  Metadata:
    Training Data: MSR Action
- Name: seenet_msr_dis
  In Collection: SEE-Net
  Config: configs/seenet/seenet_msr_dis.py
  Metadata:
    Training Data: MSR Action
- Name: seenet_msr_paper
  In Collection: SEE-Net
  Config: configs/seenet/seenet_msr_paper.py
  Metadata:
    Training Data: MSR Action
- Name: seenet_videos
  In Collection: SEE-Net
  Config: configs/seenet/seenet_videos.py
  Metadata:
    Training Data: Your own videos
