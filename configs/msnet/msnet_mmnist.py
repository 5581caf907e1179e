_base_ = [
    '../_base_/models/msnet_digits.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

train_cfg = dict(max_iters=60_000, val_interval=5000)
optim_wrapper = dict(optimizer=dict(lr=3e-3))
train_dataloader = dict(batch_size=8)
