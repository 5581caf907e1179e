# SEE-Net as published. Where the paper is silent or cannot be right, values come from its
# authors' code; the README beside the configs lists each. Leaf configs add the clip's shape.
model = dict(
    type='SEENet',
    content_encoder=dict(type='VectorEncoder', hidden=1024),
    content_decoder=dict(type='VectorDecoder', hidden=1024),
    motion_encoder=dict(type='VectorEncoder', hidden=512),
    motion_decoder=dict(type='VectorDecoder', hidden=512, widths=[64, 64, 32, 16]),
    lstm=dict(type='WindowLSTM'),
    generator=dict(type='FusionGenerator'),
    shuffle_critic=dict(type='ShuffleCritic'),
    frame_critic=dict(type='FrameCritic'),
    pixel_loss=dict(type='L1Loss'),
    reconstruction_loss=dict(type='L1Loss'),
    consistency_loss=dict(type='ConsistencyLoss', margin=1.0),
    shuffle_loss=dict(type='ShuffleLoss'),
    adversarial_loss=dict(type='AdversarialLoss', smoothing=0.1),
    flow_scale=8.0,  # our choice
)
_content = ['content_encoder', 'content_decoder']
_motion = ['motion_encoder', 'motion_decoder', 'lstm', 'shuffle_critic']
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=10_000,
    # The authors' L1 terms have weight 1 on -1…1, which is 2 on our 0–1.
    weights=dict(content_reconstruction=2, motion_reconstruction=2, pixel=2, adversarial=1e-4),
    updates=dict(
        content=dict(parts=_content, objectives=['content']),
        motion=dict(parts=_motion, objectives=['motion']),
        generator=dict(parts=['generator'], objectives=['generator']),
        critic=dict(
            parts=['frame_critic'],
            objectives=['critic'],
            optim_wrapper=dict(optimizer=dict(lr=1e-6)),
        ),
        joint=dict(parts=[*_content, *_motion, 'generator'], objectives=['joint']),
    ),
    order=['encode', 'generate', 'finetune'],
    # The lengths are ours: the paper trains each stage "until it converges".
    stages=dict(
        encode=dict(iters=250_000, updates=['content', 'motion', 'motion', 'motion']),
        generate=dict(
            iters=200_000,
            updates=['generator', 'critic', 'critic', 'critic'],
            monitor='psnr',
            restore_best=True,
        ),
        finetune=dict(
            iters=50_000,
            updates=['joint', 'critic', 'critic', 'critic'],
            monitor='psnr',
            restore_best=True,
        ),
    ),
)
optim_wrapper = dict(optimizer=dict(type='Adam', lr=1e-5))
auto_scale_lr = dict(enable=False, base_batch_size=2)
