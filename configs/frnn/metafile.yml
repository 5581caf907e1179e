Collections:
- Name: fRNN
  README: configs/frnn/README.md
Models:
- Name: frnn_fields
  In Collection: fRNN
  Config: configs/frnn/frnn_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: frnn_kth
  In Collection: fRNN
  Config: configs/frnn/frnn_kth.py
  Metadata:
    Training Data: KTH
- Name: frnn_kth_small
  In Collection: fRNN
  Config: configs/frnn/frnn_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: frnn_mmnist
  In Collection: fRNN
  Config: configs/frnn/frnn_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: frnn_mmnist_small
  In Collection: fRNN
  Config: configs/frnn/frnn_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: frnn_videos
  In Collection: fRNN
  Config: configs/frnn/frnn_videos.py
  Metadata:
    Training Data: Your own videos
