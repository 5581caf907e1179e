_base_ = ['../_base_/models/drnet.py', '../_base_/datasets/kth.py', '../_base_/default_runtime.py']

_widths = [64, 128, 256, 512, 512]
model = dict(
    context=10,
    horizon=20,
    size=128,
    channels=1,
    content_encoder=dict(widths=_widths),
    pose_encoder=dict(widths=_widths),
)
train_dataloader = dict(
    batch_size=100, dataset=dict(horizon=10, balance=False, pipeline=[dict(type='RandomFlip')])
)
