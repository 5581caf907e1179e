_base_ = './seenet.py'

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
    targets=3,
    pixel_loss=dict(floor=0.1, patch=None),
    flow_scale=4.0,
)
train_cfg = dict(
    val_interval=2000,
    weights=dict(adversarial=1e-3, path=0.05),
    updates=dict(motion=dict(every=4)),
    stages=dict(
        content=dict(iters=200),
        motion=dict(iters=5000),
        generate=dict(iters=300),
        finetune=dict(iters=2500),
    ),
)
