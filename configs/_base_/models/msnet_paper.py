# MSnet from the text of its paper, which gives no layer sizes, optimiser or schedule: those are
# ours. Leaf configs add the clip's shape and the published code sizes, offsets and β.
_base_ = '../schedules/muon.py'

_widths = [16, 32, 64, 64]
model = dict(
    type='MSNet',
    content_encoder=dict(type='BlockEncoder', widths=_widths, normalize=True),
    motion_encoder=dict(type='BlockEncoder', widths=_widths),
    generator=dict(type='BlockGenerator', connection=dict(type='MotionGuidedConnection')),
    lstm=dict(type='ConvLSTMForecaster'),
    frame_critic=dict(type='PatchCritic', widths=[16, 32, 64]),
    content_critic=dict(type='CodeCritic'),
    motion_critic=dict(type='CodeCritic'),
    pixel_loss=dict(type='MSELoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
    targets=2,
)
train_cfg = dict(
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
        forecast=dict(iters=100_000, updates=['forecast'], monitor='psnr', restore_best=True),
    ),
)
# A warm-up that is a share of each stage, and so survives `--max-iters`.
param_scheduler = [
    dict(type='LinearLR', start_factor=0.1, end=2000),
    dict(type='LinearLR', start_factor=1.0, end_factor=0.02, begin=2000),
]
auto_scale_lr = dict(enable=False, base_batch_size=8)
