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
    Iterations: 8000
  Weights: zoo/anyvideo.safetensors
- Name: anyvideo_finetune
  In Collection: anyvideo
  Config: configs/anyvideo/anyvideo_finetune.py
  Metadata:
    Training Data: Your videos
