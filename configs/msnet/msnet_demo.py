# What `make demo` runs.
_base_ = [
    '../_base_/models/msnet_digits.py',
    '../_base_/datasets/demo.py',
    '../_base_/default_runtime.py',
]

train_cfg = dict(
    stages=dict(reproduce=dict(iters=100), forecast=dict(iters=1500), finetune=dict(iters=400))
)
train_dataloader = dict(batch_size=8)
default_hooks = dict(logger=dict(interval=200))
