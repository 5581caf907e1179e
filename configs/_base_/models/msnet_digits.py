_base_ = ['./msnet.py', './digits.py']

model = dict(**_base_.digits)
train_cfg = dict(
    val_interval=3000,
    weights=dict(
        frame_adversarial=1e-3, content_adversarial=1e-3, motion_adversarial=1e-3, path=0.05
    ),
    updates=dict(forecast=dict(every=8)),
    stages=dict(reproduce=dict(iters=1000), forecast=dict(iters=14_000), finetune=dict(iters=6000)),
)
