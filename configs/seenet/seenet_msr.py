_base_ = [
    '../_base_/models/seenet.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/msr.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=128, channels=3, flow=_base_.pwcnet)
train_cfg = dict(max_iters=20_000)
train_dataloader = dict(batch_size=8)
