_base_ = ['../_base_/models/simvp.py', '../_base_/datasets/kth.py', '../_base_/default_runtime.py']

model = dict(
    context=10,
    horizon=20,
    size=128,
    channels=1,
    depth=2,
    translator=dict(width=256, depth=6, drop_path=0.2),
)
train_dataloader = dict(dataset=dict(balance=False, pipeline=[dict(type='RandomFlip')]))
