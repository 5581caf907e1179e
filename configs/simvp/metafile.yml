Collections:
- Name: SimVP-gSTA
  README: configs/simvp/README.md
Models:
- Name: simvp_kth
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_kth.py
  Metadata:
    Training Data: KTH
- Name: simvp_kth_small
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_kth_small.py
  Metadata:
    Training Data: KTH subset
- Name: simvp_mmnist
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_mmnist.py
  Metadata:
    Training Data: Moving MNIST
- Name: simvp_mmnist_small
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_mmnist_small.py
  Metadata:
    Training Data: Moving MNIST
- Name: simvp_fields
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_fields.py
  Metadata:
    Training Data: Your own arrays
- Name: simvp_videos
  In Collection: SimVP-gSTA
  Config: configs/simvp/simvp_videos.py
  Metadata:
    Training Data: Your own videos
