# TrajGRU with its authors' settings for moving digits. Leaf configs add the clip's shape.
model = dict(type='TrajGRU', pixel_loss=dict(type='MSELoss'), precision='auto')
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    updates=dict(main=dict(parts=['down', 'encoder', 'forecaster', 'up'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=200_000, updates=['main'], monitor='psnr', restore_best=True)),
)
optim_wrapper = dict(
    optimizer=dict(type='Adam', lr=1e-4, betas=(0.5, 0.999)), clip_grad=dict(max_norm=1.0)
)
