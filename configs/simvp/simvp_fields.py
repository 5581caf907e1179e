_base_ = ['../_base_/models/simvp_small.py', '../_base_/fields.py']

model = dict(
    **_base_.for_fields,
    fields=dict(multiple=8),
    pixel_loss=dict(type='MSELoss'),
    width=32,
    residual=True,
)
train_cfg = dict(max_iters=2000, val_interval=200, stages=dict(main=dict(monitor='relative_rmse')))
