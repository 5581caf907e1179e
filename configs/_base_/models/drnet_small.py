# DrNet for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='DrNet',
    content_encoder=dict(type='DCGANEncoder', widths=[32, 64, 64], patch_size=2, code_channels=128),
    pose_encoder=dict(type='DCGANEncoder', widths=[16, 32, 64], patch_size=2, code_channels=16),
    generator=dict(type='DCGANGenerator'),
    lstm=dict(type='PoseLSTM', hidden=128),
    scene_critic=dict(type='CodeCritic', widths=[100, 100], slope=0.0),
    pixel_loss=dict(type='LogMSELoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
    targets=4,
)
_autoencoder = ['content_encoder', 'pose_encoder', 'generator']
train_cfg = dict(
    weights=dict(similarity=0.1, adversarial=0.04),
    updates=dict(
        critic=dict(parts=['scene_critic'], objectives=['critic'], every=4),
        reproduce=dict(parts=_autoencoder, objectives=['reproduce']),
        forecast=dict(parts=['lstm'], objectives=['forecast']),
        predict=dict(parts=[*_autoencoder, 'lstm'], objectives=['predict']),
    ),
    order=['reproduce', 'forecast', 'finetune'],
    stages=dict(
        reproduce=dict(iters=4000, updates=['critic', 'reproduce']),
        forecast=dict(iters=2000, updates=['forecast'], monitor='psnr'),
        finetune=dict(iters=3000, updates=['predict'], monitor='psnr', restore_best=True),
    ),
)
