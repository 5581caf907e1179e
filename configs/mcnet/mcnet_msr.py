_base_ = [
    '../_base_/models/mcnet.py',
    '../_base_/datasets/msr.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=128, channels=3)
train_dataloader = dict(batch_size=8)
