Collections:
- Name: Trivial baselines
  README: configs/baselines/README.md
Models:
- Name: copy_last_kth
  In Collection: Trivial baselines
  Config: configs/baselines/copy_last_kth.py
  Metadata:
    Training Data: KTH
- Name: copy_last_kth_subset
  In Collection: Trivial baselines
  Config: configs/baselines/copy_last_kth_subset.py
  Metadata:
    Training Data: KTH subset
- Name: copy_last_mmnist
  In Collection: Trivial baselines
  Config: configs/baselines/copy_last_mmnist.py
  Metadata:
    Training Data: Moving MNIST
