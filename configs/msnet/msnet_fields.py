# With no tracker, which is for pictures, and no frame critic, which would judge filled gaps.
_base_ = ['../_base_/models/msnet.py', '../_base_/fields.py']

model = dict(
    **_base_.for_fields,
    fields=dict(multiple=8),
    pixel_loss=dict(_delete_=True, type='MSELoss'),
    tracker=None,
    frame_critic=None,
    generator=dict(type='WarpingGenerator'),
)
train_cfg = dict(
    max_iters=2000,
    val_interval=200,
    weights=dict(reversal=1e-3, content_adversarial=1e-4, motion_adversarial=1e-4),
    stages=dict(finetune=dict(monitor='relative_rmse')),
)
