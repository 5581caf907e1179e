_base_ = [
    '../_base_/models/drnet.py',
    '../_base_/datasets/msr.py',
    '../_base_/default_runtime.py',
]

_widths = [64, 128, 256, 512, 512]
model = dict(
    context=10,
    horizon=10,
    size=128,
    channels=3,
    content_encoder=dict(widths=_widths),
    pose_encoder=dict(widths=_widths),
)
train_dataloader = dict(batch_size=100)
