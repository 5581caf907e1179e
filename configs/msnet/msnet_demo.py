# What `make demo` runs.
_base_ = ['../_base_/models/msnet.py', '../_base_/datasets/demo.py', '../_base_/default_runtime.py']

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    motion_encoder=dict(widths=[32, 64], dilations=[], code_channels=32),
    lstm=dict(widths=[64]),
    pixel_loss=dict(floor=0.01),
    targets=3,
)
train_cfg = dict(
    weights=dict(frame_adversarial=1e-3, content_adversarial=1e-3, motion_adversarial=1e-3),
    stages=dict(reproduce=dict(iters=200), forecast=dict(iters=50), finetune=dict(iters=750)),
)
optim_wrapper = dict(optimizer=dict(lr=6e-3))
train_dataloader = dict(batch_size=8)
default_hooks = dict(logger=dict(interval=100))
