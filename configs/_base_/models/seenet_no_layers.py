# SEE-Net with no tracker: its own motion codes move the picture. Leaf configs add the clip's
# shape and the flow.
_base_ = '../schedules/muon.py'

model = dict(
    type='SEENet',
    content_encoder=dict(type='PatchEncoder', widths=[32, 64], code_channels=16, normalize=True),
    content_decoder=dict(type='PatchDecoder', width=32),
    motion_encoder=dict(type='FlowEncoder'),
    tracer=dict(type='CodeTracer', code_channels=8),
    motion_decoder=dict(type='DisplacementDecoder'),
    lstm=dict(type='TrajectoryLSTM'),
    generator=dict(type='SlidingGenerator'),
    shuffle_critic=dict(type='ShuffleCritic', hidden=32, layers=1, grid=2),
    frame_critic=dict(type='PatchCritic', widths=[16, 32], patch_size=4),
    pixel_loss=dict(type='LogMSELoss', patch=8),
    latent_loss=dict(type='DisplacementLoss'),
    reconstruction_loss=dict(type='L1Loss'),
    consistency_loss=dict(type='ConsistencyLoss'),
    shuffle_loss=dict(type='ShuffleLoss'),
    adversarial_loss=dict(type='AdversarialLoss', smoothing=0.1),
    flow_scale=4.0,
    autoencode_flow=True,
    shuffled='observed',
    targets=2,
)
_content = ['content_encoder', 'content_decoder']
_motion = ['motion_encoder', 'tracer', 'motion_decoder', 'lstm', 'shuffle_critic']
train_cfg = dict(
    weights=dict(consistency=1e-4, shuffle=3e-3, adversarial=0.002, latent=0.2),
    updates=dict(
        content=dict(parts=_content, objectives=['content']),
        motion=dict(parts=_motion, objectives=['motion']),
        critic=dict(parts=['frame_critic'], objectives=['critic'], every=16),
        generator=dict(parts=['generator'], objectives=['generator']),
        joint=dict(parts=[*_content, *_motion, 'generator'], objectives=['joint'], every=16),
        predict=dict(parts=['content_encoder', *_motion, 'generator'], objectives=['predict']),
    ),
    order=['encode', 'generate', 'finetune'],
    stages=dict(
        encode=dict(iters=150, updates=['content', 'motion']),
        generate=dict(iters=50, updates=['critic', 'generator']),
        finetune=dict(
            iters=9800, updates=['critic', 'joint', 'predict'], monitor='psnr', restore_best=True
        ),
    ),
)
auto_scale_lr = dict(enable=False, base_batch_size=8)
