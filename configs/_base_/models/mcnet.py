# MCnet with its authors' settings. Leaf configs add the clip's shape.
model = dict(
    type='MCNet',
    critic=dict(
        type='FrameCritic',
        widths=[64, 128, 256, 512],
        kernel=5,
        norm='batch',
        norm_first=False,
        init_std=0.02,
    ),
    pixel_loss=dict(type='MSELoss'),
    gradient_loss=dict(type='GradientDifferenceLoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
    precision='auto',
)
_generator = ['motion_encoder', 'lstm', 'content_encoder', 'combination', 'residuals', 'decoder']
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=5000,
    # The authors take the squared error on -1…1, which is four times ours.
    weights=dict(pixel=4, gradient=1, adversarial=0.02),
    updates=dict(
        critic=dict(parts=['critic'], objectives=['critic']),
        generator=dict(parts=_generator, objectives=['generator']),
    ),
    order=['main'],
    stages=dict(
        main=dict(iters=100_000, updates=['critic', 'generator'], monitor='psnr', restore_best=True)
    ),
)
optim_wrapper = dict(optimizer=dict(type='Adam', lr=1e-4, betas=(0.5, 0.999)))
custom_hooks = [dict(type='AdversarialBalanceHook', margin=0.3)]
