# TrajGRU for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='TrajGRU',
    widths=[48, 64],
    stem=48,
    links=4,
    flow_width=16,
    kernel=3,
    patch_size=8,
    pixel_loss=dict(type='LogMSELoss'),
)
train_cfg = dict(
    updates=dict(main=dict(parts=['down', 'encoder', 'forecaster', 'up'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=5000, updates=['main'], monitor='psnr', restore_best=True)),
)
