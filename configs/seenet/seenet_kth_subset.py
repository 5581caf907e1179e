_base_ = [
    '../_base_/models/seenet.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10, horizon=20, size=128, channels=1, flow=dict(type='DISFlow', finest_scale=1)
)
train_cfg = dict(max_iters=4400)
train_dataloader = dict(batch_size=8)
