# DrNet with its authors' settings for 64×64. Leaf configs add the clip's shape.
model = dict(
    type='DrNet',
    content_encoder=dict(type='DCGANEncoder', code_channels=128),
    pose_encoder=dict(type='DCGANEncoder', code_channels=10),
    generator=dict(type='DCGANGenerator'),
    lstm=dict(type='PoseLSTM'),
    scene_critic=dict(type='CodeCritic', widths=[100, 100], slope=0.0),
    pixel_loss=dict(type='MSELoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
)
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    weights=dict(adversarial=1e-4),
    updates=dict(
        critic=dict(parts=['scene_critic'], objectives=['critic']),
        reproduce=dict(
            parts=['content_encoder', 'pose_encoder', 'generator'], objectives=['reproduce']
        ),
        forecast=dict(parts=['lstm'], objectives=['forecast']),
    ),
    order=['reproduce', 'forecast'],
    stages=dict(
        reproduce=dict(iters=120_000, updates=['critic', 'reproduce']),
        forecast=dict(
            iters=60_000,  # our choice
            updates=['forecast'],
            optim_wrapper=dict(optimizer=dict(lr=2e-4, betas=(0.9, 0.999))),
            monitor='psnr',
            restore_best=True,
        ),
    ),
)
optim_wrapper = dict(optimizer=dict(type='Adam', lr=2e-3, betas=(0.5, 0.999)))
