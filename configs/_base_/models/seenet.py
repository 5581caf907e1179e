# The SEE-Net that we recommend, with its stages. Leaf configs add the clip's shape and the flow.
_base_ = '../schedules/muon.py'

model = dict(
    type='SEENet',
    content_encoder=dict(type='PatchEncoder', widths=[32, 64], code_channels=16),
    content_decoder=dict(type='PatchDecoder', width=32),
    motion_encoder=dict(
        type='PatchEncoder', widths=[48], code_channels=16, patch_size=8, dilations=[]
    ),
    motion_decoder=dict(type='PatchDecoder', width=32),
    lstm=dict(type='ConvLSTMForecaster', widths=[32], residual=True),
    tracker=dict(type='LayerTracker', layers=1),
    path_lstm=dict(type='PathLSTM', hidden=64),
    generator=dict(type='LayeredGenerator', dilations=[2]),
    shuffle_critic=dict(type='ShuffleCritic', hidden=32, layers=1, grid=2),
    frame_critic=dict(type='PatchCritic', widths=[16, 32], patch_size=4),
    pixel_loss=dict(type='LogMSELoss', patch=8),
    reconstruction_loss=dict(type='L1Loss'),
    consistency_loss=dict(type='ConsistencyLoss'),
    shuffle_loss=dict(type='ShuffleLoss'),
    path_loss=dict(type='PathLoss'),
    adversarial_loss=dict(type='AdversarialLoss', smoothing=0.1),
    flow_scale=2.0,
    accumulate=True,
    targets=4,
)
_content = ['content_encoder', 'content_decoder']
_motion = ['motion_encoder', 'motion_decoder', 'lstm', 'shuffle_critic']
train_cfg = dict(
    weights=dict(consistency=1e-3, shuffle=1e-3, adversarial=0.002, path=0.02),
    updates=dict(
        content=dict(parts=_content, objectives=['content']),
        motion=dict(parts=_motion, objectives=['motion']),
        path=dict(
            parts=['path_lstm'], objectives=['path'], optim_wrapper=dict(optimizer=dict(lr=1e-2))
        ),
        critic=dict(parts=['frame_critic'], objectives=['critic'], every=4),
        generator=dict(parts=['generator'], objectives=['generator']),
        joint=dict(parts=[*_content, *_motion, 'path_lstm', 'generator'], objectives=['joint']),
    ),
    order=['content', 'motion', 'generate', 'finetune'],
    stages=dict(
        content=dict(iters=100, updates=['content', 'path']),
        motion=dict(iters=200, updates=['motion', 'path']),
        generate=dict(iters=200, updates=['critic', 'generator']),
        finetune=dict(iters=700, updates=['critic', 'joint'], monitor='psnr', restore_best=True),
    ),
)
auto_scale_lr = dict(enable=False, base_batch_size=8)
