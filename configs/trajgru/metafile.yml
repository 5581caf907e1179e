Collections:
- Name: TrajGRU
  README: configs/trajgru/README.md
Models:
- Name: trajgru_fields
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: trajgru_kth
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_kth.py
  Metadata:
    Training Data: KTH
- Name: trajgru_kth_small
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: trajgru_mmnist
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: trajgru_mmnist_small
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: trajgru_videos
  In Collection: TrajGRU
  Config: configs/trajgru/trajgru_videos.py
  Metadata:
    Training Data: Your own videos
