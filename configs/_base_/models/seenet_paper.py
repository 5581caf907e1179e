# SEE-Net as published. Where the paper is silent or cannot be right, values come from its
# authors' code; the README beside the configs lists each. Leaf configs add the clip's shape,
# the flow, and λ2 and λ4.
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
    reconstruction_loss=dict(type='MSELoss'),
    consistency_loss=dict(type='ConsistencyLoss', margin=1.0),
    shuffle_loss=dict(type='ShuffleLoss'),
    adversarial_loss=dict(type='AdversarialLoss', smoothing=0.1),
    autoencode_flow=True,
    shuffled='predicted',
)
_content = ['content_encoder', 'content_decoder']
_motion = ['motion_encoder', 'motion_decoder', 'lstm', 'shuffle_critic']
train_cfg = dict(
    type='StagedTrainLoop',
    val_interval=10_000,
    # The authors' L1 term has weight 1 on -1…1, which is 2 on our 0–1.
    weights=dict(pixel=2, adversarial=1e-4),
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
    order=['warm_up', 'encode', 'generate', 'finetune'],
    # The lengths are ours: the paper trains each stage "until it converges".
    stages=dict(
        # Ordering is so easy that, from the start, it would turn the codes into a step counter.
        warm_up=dict(
            iters=100_000,
            updates=['content', 'motion', 'motion', 'motion'],
            weights=dict(shuffle=0),
        ),
        encode=dict(iters=150_000, updates=['content', 'motion', 'motion', 'motion']),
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
