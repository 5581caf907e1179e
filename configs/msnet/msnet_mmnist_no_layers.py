_base_ = [
    '../_base_/models/msnet_no_layers.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    generator=dict(background=False),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
)
train_cfg = dict(
    max_iters=10_000,
    val_interval=1000,
    weights=dict(
        reversal=5e-3,
        latent=0.1,
        frame_adversarial=1e-3,
        content_adversarial=1e-3,
        motion_adversarial=1e-3,
    ),
)
train_dataloader = dict(batch_size=8)
