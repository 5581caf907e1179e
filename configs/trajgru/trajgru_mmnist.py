_base_ = [
    '../_base_/models/trajgru.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=64, channels=1)
train_dataloader = dict(batch_size=4)
