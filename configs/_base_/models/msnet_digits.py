_base_ = './msnet.py'

# Digits keep their shape, so the effort goes to the two layers' paths, not to the motion code.
model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    tracker=dict(layers=2),
    path_lstm=dict(hidden=96),
    content_encoder=dict(widths=[32, 48]),
    motion_encoder=dict(widths=[32], code_channels=8),
    lstm=dict(widths=[16]),
    generator=dict(dilations=[1]),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
    targets=3,
)
train_cfg = dict(
    val_interval=3000,
    weights=dict(
        frame_adversarial=1e-3, content_adversarial=1e-3, motion_adversarial=1e-3, path=0.05
    ),
    updates=dict(forecast=dict(every=8)),
    stages=dict(reproduce=dict(iters=1000), forecast=dict(iters=14_000), finetune=dict(iters=6000)),
)
