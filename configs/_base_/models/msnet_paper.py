# MSnet from the text of its paper, which gives no layer sizes, optimiser or schedule: those are
# ours. Leaf configs add the clip's shape and the published code sizes, offsets and β.
model = dict(
    type='MSNet',
    content_encoder=dict(type='BlockEncoder'),
    motion_encoder=dict(type='BlockEncoder'),
    generator=dict(type='BlockGenerator', connection=dict(type='MotionGuidedConnection')),
    lstm=dict(type='ConvLSTMForecaster'),
    frame_critic=dict(type='PatchCritic'),
    content_critic=dict(type='CodeCritic'),
    motion_critic=dict(type='CodeCritic'),
    pixel_loss=dict(type='MSELoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
)
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    weights=dict(reconstruction=1, reversal=1),  # α = 1
    updates=dict(
        critics=dict(
            parts=['frame_critic', 'content_critic', 'motion_critic'], objectives=['critics']
        ),
        reproduce=dict(
            parts=['content_encoder', 'motion_encoder', 'generator'], objectives=['reproduce']
        ),
        forecast=dict(parts=['lstm'], objectives=['forecast']),
    ),
    order=['reproduce', 'forecast'],
    stages=dict(
        reproduce=dict(iters=100_000, updates=['critics', 'reproduce']),
        forecast=dict(
            iters=50_000,
            updates=['forecast'],
            optim_wrapper=dict(
                optimizer=dict(lr=1e-3, betas=(0.9, 0.999)), clip_grad=dict(max_norm=1.0)
            ),
            param_scheduler=[dict(type='CosineAnnealingLR')],
            monitor='psnr',
            restore_best=True,
        ),
    ),
)
optim_wrapper = dict(optimizer=dict(type='Adam', lr=2e-4, betas=(0.5, 0.999)))
auto_scale_lr = dict(enable=False, base_batch_size=32)
