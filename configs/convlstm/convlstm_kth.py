_base_ = [
    '../_base_/models/convlstm.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, patch_size=2)
param_scheduler = [dict(type='OneCycleLR', eta_max=1e-3)]
train_dataloader = dict(dataset=dict(balance=False, pipeline=[dict(type='RandomFlip')]))
