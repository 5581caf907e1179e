Collections:
- Name: MCnet
  README: configs/mcnet/README.md
Models:
- Name: mcnet_kth
  In Collection: MCnet
  Config: configs/mcnet/mcnet_kth.py
  Metadata:
    Training Data: KTH
- Name: mcnet_kth_small
  In Collection: MCnet
  Config: configs/mcnet/mcnet_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: mcnet_mmnist
  In Collection: MCnet
  Config: configs/mcnet/mcnet_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: mcnet_mmnist_small
  In Collection: MCnet
  Config: configs/mcnet/mcnet_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: mcnet_fields
  In Collection: MCnet
  Config: configs/mcnet/mcnet_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: mcnet_msr
  In Collection: MCnet
  Config: configs/mcnet/mcnet_msr.py
  Metadata:
    Training Data: MSR Action
- Name: mcnet_videos
  In Collection: MCnet
  Config: configs/mcnet/mcnet_videos.py
  Metadata:
    Training Data: Your own videos
