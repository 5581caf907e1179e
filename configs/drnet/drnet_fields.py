_base_ = ['../_base_/models/drnet_small.py', '../_base_/fields.py']

model = dict(
    **_base_.for_fields,
    fields=dict(multiple=32),
    pixel_loss=dict(type='MSELoss'),
    content_encoder=dict(patch_size=4),
    pose_encoder=dict(patch_size=4),
    generator=dict(residual=True),
)
train_cfg = dict(
    max_iters=2000,
    val_interval=200,
    weights=dict(similarity=1e-3, adversarial=1e-4),
    stages=dict(forecast=dict(monitor='relative_rmse'), finetune=dict(monitor='relative_rmse')),
)
train_dataloader = dict(dataset=dict(crop=None))  # its codes are of whole frames
