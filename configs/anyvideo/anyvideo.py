_base_ = [
    '../_base_/models/anyvideo.py',
    '../_base_/datasets/scenes.py',
    '../_base_/default_runtime.py',
]

model = dict(**_base_.clip)
train_cfg = dict(
    order=['main', 'sharpen'],
    stages=dict(
        main=dict(iters=11_000, updates=['main']),
        # This stage downloads LPIPS's weights.
        sharpen=dict(
            iters=400, updates=['perceptual'], optim_wrapper=dict(optimizer=dict(lr=1e-3))
        ),
    ),
)
