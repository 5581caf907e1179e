# fRNN with its authors' settings. Leaf configs add the clip's shape.
model = dict(type='FRNN', pixel_loss=dict(type='L1Loss'), precision='auto')
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    updates=dict(main=dict(parts=['stem', 'upward', 'downward'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=500_000, updates=['main'], monitor='psnr', restore_best=True)),
)
optim_wrapper = dict(optimizer=dict(type='RMSprop', lr=1e-4, alpha=0.9))
