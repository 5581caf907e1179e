Collections:
- Name: anyvideo
  README: configs/anyvideo/README.md
Models:
- Name: anyvideo
  In Collection: anyvideo
  Config: configs/anyvideo/anyvideo.py
  Metadata:
    Training Data: Generated scenes
    Data Terms: Made by this package; no footage
    Iterations: 11400
    Batch Size: 4
    Training Resources: 209 minutes on one AMD Zen 2 core
    Parameters: 826328
  Weights: zoo/anyvideo.safetensors
  Results:
  - Task: Video Prediction
    Dataset: Footage benchmark, 28 scenes, 10 to 5 frames
    Metrics:
      PSNR: 24.63
      SSIM: 0.770
      LPIPS: 0.205
- Name: anyvideo_finetune
  In Collection: anyvideo
  Config: configs/anyvideo/anyvideo_finetune.py
  Metadata:
    Training Data: Your videos
