_base_ = [
    '../_base_/models/trajgru_small.py',
    '../_base_/datasets/videos.py',
    '../_base_/default_runtime.py',
]

model = dict(**_base_.clip, pixel_loss=dict(patch=8), residual=True)
train_cfg = dict(max_iters=2000, val_interval=250)
