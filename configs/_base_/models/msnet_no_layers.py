# MSnet with no tracker: its own motion codes move the picture. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='MSNet',
    content_encoder=dict(type='PatchEncoder', widths=[32, 64], code_channels=16, normalize=True),
    motion_encoder=dict(type='MatchingEncoder', code_channels=8),
    generator=dict(type='SlidingGenerator', connection=dict(type='MotionGuidedConnection')),
    lstm=dict(type='TrajectoryLSTM'),
    frame_critic=dict(type='PatchCritic', widths=[16, 32], patch_size=4),
    content_critic=dict(type='CodeCritic', widths=[64, 64], grid=4),
    motion_critic=dict(type='CodeCritic', widths=[64, 64], grid=4),
    pixel_loss=dict(type='LogMSELoss', patch=8),
    latent_loss=dict(type='DisplacementLoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
    targets=2,
)
_autoencoder = ['content_encoder', 'motion_encoder', 'generator']
train_cfg = dict(
    weights=dict(
        reversal=0.02,
        latent=0.2,
        frame_adversarial=0.01,
        content_adversarial=0.04,
        motion_adversarial=0.04,
    ),
    updates=dict(
        critics=dict(
            parts=['frame_critic', 'content_critic', 'motion_critic'],
            objectives=['critics'],
            every=8,
        ),
        reproduce=dict(parts=_autoencoder, objectives=['reproduce']),
        forecast=dict(parts=['lstm'], objectives=['forecast']),
        rehearse=dict(parts=_autoencoder, objectives=['reproduce'], every=8),
        predict=dict(parts=[*_autoencoder, 'lstm'], objectives=['predict']),
    ),
    order=['reproduce', 'forecast', 'finetune'],
    stages=dict(
        reproduce=dict(iters=600, updates=['critics', 'reproduce']),
        forecast=dict(iters=400, updates=['forecast']),
        finetune=dict(
            iters=9000,
            updates=['critics', 'rehearse', 'predict'],
            monitor='psnr',
            restore_best=True,
        ),
    ),
)
auto_scale_lr = dict(enable=False, base_batch_size=8)
