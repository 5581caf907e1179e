# ConvLSTM as OpenSTL benchmarks it. Leaf configs add the clip's shape.
model = dict(type='ConvLSTM', pixel_loss=dict(type='MSELoss'), precision='auto')
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    updates=dict(main=dict(parts=['cells', 'out'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=125_000, updates=['main'], monitor='psnr', restore_best=True)),
)
param_scheduler = [dict(type='OneCycleLR', eta_max=5e-4)]
optim_wrapper = dict(optimizer=dict(type='Adam', lr=5e-4))
# Published: from 1 to 0 over the first 50,000 iterations.
custom_hooks = [dict(type='ScheduledValueHook', name='teacher_forcing', start=1, end=0, until=0.4)]
