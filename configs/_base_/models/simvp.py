# SimVP-gSTA as published for Moving MNIST. Leaf configs add the clip's shape.
model = dict(
    type='SimVP',
    translator=dict(type='GSTATranslator'),
    pixel_loss=dict(type='MSELoss'),
    precision='auto',
)
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    updates=dict(main=dict(parts=['encoder', 'translator', 'decoder', 'out'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=125_000, updates=['main'], monitor='psnr', restore_best=True)),
)
param_scheduler = [dict(type='OneCycleLR', eta_max=1e-3)]
optim_wrapper = dict(optimizer=dict(type='Adam', lr=1e-3))
