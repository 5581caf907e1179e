# What `make demo` runs.
_base_ = [
    '../_base_/models/msnet_digits.py',
    '../_base_/datasets/demo.py',
    '../_base_/default_runtime.py',
]

train_dataloader = dict(batch_size=8)
default_hooks = dict(logger=dict(interval=100))
