# The MSnet that we recommend, with its stages. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='MSNet',
    content_encoder=dict(type='PatchEncoder', widths=[32, 64], code_channels=16),
    motion_encoder=dict(
        type='PatchEncoder', widths=[48], code_channels=16, patch_size=8, dilations=[]
    ),
    tracker=dict(type='LayerTracker', layers=1),
    path_lstm=dict(type='PathLSTM', hidden=64),
    generator=dict(
        type='LayeredGenerator', dilations=[2], connection=dict(type='MotionGuidedConnection')
    ),
    lstm=dict(type='ConvLSTMForecaster', widths=[32], residual=True),
    frame_critic=dict(type='PatchCritic', widths=[16, 32], patch_size=4),
    content_critic=dict(type='CodeCritic', widths=[64, 64], grid=4),
    motion_critic=dict(type='CodeCritic', widths=[64, 64], grid=4),
    pixel_loss=dict(type='LogMSELoss', patch=8),
    path_loss=dict(type='PathLoss'),
    adversarial_loss=dict(type='AdversarialLoss'),
    targets=4,
)
_autoencoder = ['content_encoder', 'motion_encoder', 'generator']
train_cfg = dict(
    # The paper's β is 4% of a typical squared error; the log error is of order 1.
    weights=dict(
        frame_adversarial=0.01, content_adversarial=0.04, motion_adversarial=0.04, path=0.02
    ),
    updates=dict(
        critics=dict(
            parts=['frame_critic', 'content_critic', 'motion_critic'],
            objectives=['critics'],
            every=4,
        ),
        reproduce=dict(parts=_autoencoder, objectives=['reproduce']),
        forecast=dict(parts=['lstm'], objectives=['forecast']),
        path=dict(
            parts=['path_lstm'], objectives=['path'], optim_wrapper=dict(optimizer=dict(lr=1e-2))
        ),
        rehearse=dict(parts=_autoencoder, objectives=['reproduce'], every=4),
        joint=dict(parts=[*_autoencoder, 'lstm', 'path_lstm'], objectives=['joint']),
    ),
    order=['reproduce', 'forecast', 'finetune'],
    stages=dict(
        reproduce=dict(iters=600, updates=['critics', 'reproduce', 'path']),
        forecast=dict(iters=150, updates=['forecast', 'path']),
        finetune=dict(
            iters=1450, updates=['critics', 'rehearse', 'joint'], monitor='psnr', restore_best=True
        ),
    ),
)
auto_scale_lr = dict(enable=False, base_batch_size=8)
