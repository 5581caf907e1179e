# About 15 core-minutes on the KTH subset benchmark.
_base_ = [
    '../_base_/models/mcnet_small.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, pixel_loss=dict(patch=8), residual=True)
train_cfg = dict(max_iters=5_100, val_interval=1_000)
train_dataloader = dict(batch_size=4, dataset=dict(horizon=10))
