# MSnet for 64×64 digits, which move far: one coarse level, and a wider motion code and LSTM.
_base_ = './msnet.py'

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    content_encoder=dict(fold=8, widths=[64]),
    motion_encoder=dict(fold=8, widths=[64], dilations=[], code_channels=32),
    lstm=dict(widths=[64]),
    pixel_loss=dict(floor=0.1, patch=None),  # nearly the plain squared error, times ten
    targets=5,
)
train_cfg = dict(
    weights=dict(frame_adversarial=1e-3, content_adversarial=1e-3, motion_adversarial=1e-3),
    stages=dict(reproduce=dict(iters=200), forecast=dict(iters=50), finetune=dict(iters=750)),
)
optim_wrapper = dict(optimizer=dict(lr=6e-3))
