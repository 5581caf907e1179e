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
    Data Terms: KTH Actions (Schuldt, Laptev and Caputo, 2004), non-commercial use with citation
    Iterations: 4000
    Batch Size: 8
    Training Resources: 20.7 minutes on one AMD Zen 5 core
    Parameters: 465355
    FLOPs: 1506939456
  Weights: zoo/msnet_kth_subset.safetensors
  Results:
  - Task: Video Prediction
    Dataset: KTH subset benchmark, 119 clips, 10 to 20 frames
    Metrics:
      PSNR: 26.17
      SSIM: 0.817
      MSE: 51.25
      MAE: 347.3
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
    Data Terms: MNIST (LeCun, Cortes and Burges), CC BY-SA 3.0
    Iterations: 21000
    Batch Size: 8
    Training Resources: 22.1 minutes on one AMD Zen 5 core
    Parameters: 362811
    FLOPs: 145050688
  Weights: zoo/msnet_mmnist.safetensors
  Results:
  - Task: Video Prediction
    Dataset: Moving MNIST, 10,000 seeded clips of test digits, 10 to 10 frames
    Metrics:
      PSNR: 25.2
      SSIM: 0.923
      MSE: 22.78
      MAE: 62.3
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
- Name: msnet_kth_no_layers
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_no_layers.py
  Metadata:
    Training Data: KTH
- Name: msnet_kth_subset_no_layers
  In Collection: MSnet
  Config: configs/msnet/msnet_kth_subset_no_layers.py
  Metadata:
    Training Data: KTH subset
    Data Terms: KTH Actions (Schuldt, Laptev and Caputo, 2004), non-commercial use with citation
    Iterations: 3500
    Batch Size: 8
    Training Resources: 33.2 minutes on one AMD Zen 3 core
    Parameters: 639471
    FLOPs: 881496064
  Weights: zoo/msnet_kth_subset_no_layers.safetensors
  Results:
  - Task: Video Prediction
    Dataset: KTH subset benchmark, 119 clips, 10 to 20 frames
    Metrics:
      PSNR: 26.11
      SSIM: 0.813
      MSE: 48.96
      MAE: 359.4
- Name: msnet_mmnist_no_layers
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_no_layers.py
  Metadata:
    Training Data: Moving MNIST
    Data Terms: MNIST (LeCun, Cortes and Burges), CC BY-SA 3.0
    Iterations: 10000
    Batch Size: 8
    Training Resources: 40.5 minutes on one AMD Zen 5 core
    Parameters: 444021
    FLOPs: 423596032
  Weights: zoo/msnet_mmnist_no_layers.safetensors
  Results:
  - Task: Video Prediction
    Dataset: Moving MNIST, 10,000 seeded clips of test digits, 10 to 10 frames
    Metrics:
      PSNR: 20.56
      SSIM: 0.837
      MSE: 45.57
      MAE: 115.7
- Name: msnet_mmnist_free_codes
  In Collection: MSnet
  Config: configs/msnet/msnet_mmnist_free_codes.py
  Metadata:
    Training Data: Moving MNIST
- Name: msnet_fields
  In Collection: MSnet
  Config: configs/msnet/msnet_fields.py
  Metadata:
    Training Data: Your own arrays
