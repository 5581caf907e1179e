# ConvLSTM for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='ConvLSTM', widths=[64, 64], kernel=3, patch_size=8, pixel_loss=dict(type='LogMSELoss')
)
train_cfg = dict(
    updates=dict(main=dict(parts=['cells', 'out'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=5000, updates=['main'], monitor='psnr', restore_best=True)),
)
custom_hooks = [dict(type='ScheduledValueHook', name='teacher_forcing', start=1, end=0, until=0.3)]
