_base_ = [
    '../_base_/models/seenet_paper.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, flow=_base_.pwcnet)
train_dataloader = dict(batch_size=2, dataset=dict(balance=False, pipeline=[]))
