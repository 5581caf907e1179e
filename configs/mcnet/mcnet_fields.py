# Its critic and its gradient loss are off: both would judge the values that fill gaps.
_base_ = ['../_base_/models/mcnet_small.py', '../_base_/fields.py']

model = dict(
    **_base_.for_fields,
    fields=dict(multiple=16),
    pixel_loss=dict(type='MSELoss'),
    critic=None,
    residual=True,
)
train_cfg = dict(
    max_iters=2000,
    val_interval=200,
    weights=dict(gradient=0),
    stages=dict(main=dict(monitor='relative_rmse')),
)
