_base_ = [
    '../_base_/models/seenet_digits.py',
    '../_base_/datasets/demo.py',
    '../_base_/default_runtime.py',
]

model = dict(flow=dict(type='DISFlow', finest_scale=1))
train_cfg = dict(max_iters=1200)
train_dataloader = dict(batch_size=8)
