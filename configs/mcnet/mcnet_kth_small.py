_base_ = [
    '../_base_/models/mcnet_small.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, residual=True)
train_dataloader = dict(batch_size=4)
