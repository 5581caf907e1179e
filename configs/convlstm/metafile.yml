Collections:
- Name: ConvLSTM
  README: configs/convlstm/README.md
Models:
- Name: convlstm_kth
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_kth.py
  Metadata:
    Training Data: KTH
- Name: convlstm_kth_small
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: convlstm_mmnist
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: convlstm_mmnist_small
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: convlstm_fields
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: convlstm_videos
  In Collection: ConvLSTM
  Config: configs/convlstm/convlstm_videos.py
  Metadata:
    Training Data: Your own videos
