_base_ = [
    '../_base_/models/seenet_no_layers.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    flow=dict(type='DISFlow', smooth=False),
    content_frames=2,
    generator=dict(background=False),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
)
train_cfg = dict(max_iters=10_000, val_interval=1000, weights=dict(adversarial=1e-3, latent=0.1))
train_dataloader = dict(batch_size=8)
