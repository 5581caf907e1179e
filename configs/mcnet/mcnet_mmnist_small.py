# About 15 core-minutes on Moving MNIST.
_base_ = [
    '../_base_/models/mcnet_small.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    pixel_loss=dict(floor=0.1),
    patch_size=8,
    widths=[48, 64],
    residual=True,
)
train_cfg = dict(max_iters=8_100, val_interval=1_600, weights=dict(gradient=0.1, adversarial=1e-4))
train_dataloader = dict(batch_size=8)
