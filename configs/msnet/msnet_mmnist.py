_base_ = [
    '../_base_/models/msnet.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

# These digits move far: one coarse level, and a wider motion code and LSTM.
model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    tracker=dict(layers=2),
    content_encoder=dict(widths=[32, 48]),
    motion_encoder=dict(fold=8, widths=[32], dilations=[], code_channels=8),
    lstm=dict(widths=[16]),
    generator=dict(dilations=[1]),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
    targets=3,
)
train_cfg = dict(
    max_iters=60_000,
    val_interval=5000,
    weights=dict(
        frame_adversarial=1e-3, content_adversarial=1e-3, motion_adversarial=1e-3, path=0.1
    ),
)
train_dataloader = dict(batch_size=8)
