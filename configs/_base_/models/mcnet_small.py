# MCnet for short CPU budgets. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='MCNet',
    widths=[32, 48],
    motion_kernels=[3, 3],
    content_depths=[1, 2],
    patch_size=4,
    critic=dict(type='PatchCritic', widths=[16, 32], patch_size=2),
    pixel_loss=dict(type='LogMSELoss'),
    gradient_loss=dict(type='GradientDifferenceLoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
)
_generator = ['motion_encoder', 'lstm', 'content_encoder', 'combination', 'residuals', 'decoder']
# The critic trains only now and then, so nothing needs pausing.
train_cfg = dict(
    weights=dict(adversarial=0.01),
    updates=dict(
        critic=dict(parts=['critic'], objectives=['critic'], every=4),
        generator=dict(parts=_generator, objectives=['generator']),
    ),
    order=['main'],
    stages=dict(
        main=dict(iters=5000, updates=['critic', 'generator'], monitor='psnr', restore_best=True)
    ),
)
