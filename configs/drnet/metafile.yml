Collections:
- Name: DrNet
  README: configs/drnet/README.md
Models:
- Name: drnet_kth
  In Collection: DrNet
  Config: configs/drnet/drnet_kth.py
  Metadata:
    Training Data: KTH
- Name: drnet_kth_small
  In Collection: DrNet
  Config: configs/drnet/drnet_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: drnet_mmnist
  In Collection: DrNet
  Config: configs/drnet/drnet_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: drnet_mmnist_small
  In Collection: DrNet
  Config: configs/drnet/drnet_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: drnet_fields
  In Collection: DrNet
  Config: configs/drnet/drnet_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: drnet_msr
  In Collection: DrNet
  Config: configs/drnet/drnet_msr.py
  Metadata:
    Training Data: MSR Action
- Name: drnet_videos
  In Collection: DrNet
  Config: configs/drnet/drnet_videos.py
  Metadata:
    Training Data: Your own videos
