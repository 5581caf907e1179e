_base_ = [
    '../_base_/models/seenet.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    flow=_base_.pwcnet,
    tracker=dict(layers=2),
    content_encoder=dict(widths=[32, 48]),
    motion_encoder=dict(widths=[32], code_channels=8),
    lstm=dict(widths=[16]),
    generator=dict(dilations=[1]),
    targets=3,
    pixel_loss=dict(floor=0.1, patch=None),
    flow_scale=4.0,
)
train_cfg = dict(max_iters=60_000, val_interval=5000, weights=dict(adversarial=1e-3))
train_dataloader = dict(batch_size=8)
