_base_ = [
    '../_base_/models/seenet_digits.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(flow=_base_.pwcnet)
train_dataloader = dict(batch_size=8)
