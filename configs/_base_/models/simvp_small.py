# SimVP-gSTA for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='SimVP',
    width=16,
    depth=2,
    patch_size=4,
    translator=dict(type='GSTATranslator', width=96, depth=4, expansion=2),
    pixel_loss=dict(type='LogMSELoss'),
)
train_cfg = dict(
    updates=dict(main=dict(parts=['encoder', 'translator', 'decoder', 'out'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=5000, updates=['main'], monitor='psnr', restore_best=True)),
)
