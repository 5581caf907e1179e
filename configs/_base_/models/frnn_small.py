# fRNN for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='FRNN',
    stem=[48],
    stem_kernel=3,
    widths=[48, 64],
    kernels=[3, 3],
    depth=1,
    patch_size=4,
    pixel_loss=dict(type='LogMSELoss'),
)
train_cfg = dict(
    updates=dict(main=dict(parts=['stem', 'upward', 'downward'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=5000, updates=['main'], monitor='psnr', restore_best=True)),
)
