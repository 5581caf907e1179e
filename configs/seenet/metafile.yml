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
    Data Terms: KTH Actions (Schuldt, Laptev and Caputo, 2004), non-commercial use with citation
    Iterations: 4400
    Batch Size: 8
    Training Resources: 23.2 minutes on one AMD Zen 5 core
    Parameters: 452234
    FLOPs: 1536627264
  Weights: zoo/seenet_kth_subset.safetensors
  Results:
  - Task: Video Prediction
    Dataset: KTH subset benchmark, 119 clips, 10 to 20 frames
    Metrics:
      PSNR: 26.4
      SSIM: 0.828
      MSE: 50.41
      MAE: 334.7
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
    Data Terms: MNIST (LeCun, Cortes and Burges), CC BY-SA 3.0
    Iterations: 8000
    Batch Size: 8
    Training Resources: 13.8 minutes on one AMD Zen 5 core
    Parameters: 348282
    FLOPs: 143723584
  Weights: zoo/seenet_mmnist_dis.safetensors
  Results:
  - Task: Video Prediction
    Dataset: Moving MNIST, 10,000 seeded clips of test digits, 10 to 10 frames
    Metrics:
      PSNR: 24.06
      SSIM: 0.901
      MSE: 26.45
      MAE: 72.3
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
- Name: seenet_kth_no_layers
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_no_layers.py
  Metadata:
    Training Data: KTH
- Name: seenet_kth_dis_no_layers
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_dis_no_layers.py
  Metadata:
    Training Data: KTH
- Name: seenet_kth_subset_no_layers
  In Collection: SEE-Net
  Config: configs/seenet/seenet_kth_subset_no_layers.py
  Metadata:
    Training Data: KTH subset
    Data Terms: KTH Actions (Schuldt, Laptev and Caputo, 2004), non-commercial use with citation
    Iterations: 3500
    Batch Size: 8
    Training Resources: 34.6 minutes on one AMD Zen 3 core
    Parameters: 576280
    FLOPs: 813276160
  Weights: zoo/seenet_kth_subset_no_layers.safetensors
  Results:
  - Task: Video Prediction
    Dataset: KTH subset benchmark, 119 clips, 10 to 20 frames
    Metrics:
      PSNR: 26.24
      SSIM: 0.82
      MSE: 49.06
      MAE: 352.3
- Name: seenet_mmnist_dis_no_layers
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist_dis_no_layers.py
  Metadata:
    Training Data: Moving MNIST
    Data Terms: MNIST (LeCun, Cortes and Burges), CC BY-SA 3.0
    Iterations: 10000
    Batch Size: 8
    Training Resources: 57.9 minutes on one AMD Zen 3 core
    Parameters: 360670
    FLOPs: 330603520
  Weights: zoo/seenet_mmnist_dis_no_layers.safetensors
  Results:
  - Task: Video Prediction
    Dataset: Moving MNIST, 10,000 seeded clips of test digits, 10 to 10 frames
    Metrics:
      PSNR: 20.14
      SSIM: 0.821
      MSE: 50.77
      MAE: 123.7
- Name: seenet_mmnist_dis_free_codes
  In Collection: SEE-Net
  Config: configs/seenet/seenet_mmnist_dis_free_codes.py
  Metadata:
    Training Data: Moving MNIST
