# Our own method. Leaf configs add the clip's shape.
_base_ = '../schedules/muon.py'

model = dict(
    type='AnyVideo',
    flow=dict(type='CoarseFlow'),
    camera=dict(type='CameraForecaster'),
    forecaster=dict(type='CellForecaster'),
    renderer=dict(type='FlowRenderer'),
    pixel_loss=dict(type='LogMSELoss', floor=2e-5),
    structure_loss=dict(type='SSIMLoss'),
    perceptual_loss=dict(type='LPIPSLoss'),
    frames_per_clip=3,
)
train_cfg = dict(
    updates=dict(main=dict(parts=['camera', 'forecaster', 'renderer'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=10_000, updates=['main'])),
    weights=dict(structure=7.0, perceptual=10.0, camera=0.2),
)
