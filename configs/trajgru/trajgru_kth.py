_base_ = [
    '../_base_/models/trajgru.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1)
train_dataloader = dict(
    batch_size=4, dataset=dict(horizon=10, balance=False, pipeline=[dict(type='RandomFlip')])
)
