Collections:
- Name: Action classifier
  README: configs/classifier/README.md
Models:
- Name: action_kth
  In Collection: Action classifier
  Config: configs/classifier/action_kth.py
  Metadata:
    Training Data: KTH
- Name: action_kth_subset
  In Collection: Action classifier
  Config: configs/classifier/action_kth_subset.py
  Metadata:
    Training Data: KTH subset
