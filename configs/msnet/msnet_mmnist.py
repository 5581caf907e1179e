_base_ = [
    '../_base_/models/msnet_digits.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

train_dataloader = dict(batch_size=8)
