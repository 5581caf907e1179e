_base_ = ['./seenet.py', './digits.py']

model = dict(**_base_.digits, flow_scale=4.0)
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
