_base_ = [
    '../_base_/models/seenet.py',
    '../_base_/datasets/videos.py',
    '../_base_/default_runtime.py',
]

model = dict(**_base_.clip, flow=dict(type='DISFlow', finest_scale=1))
train_cfg = dict(max_iters=2000, val_interval=250)
