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
    contrast_loss=dict(type='ContrastLoss'),
    perceptual_loss=dict(type='LPIPSLoss', crop=(96, 128)),
)
_parts = ['camera', 'forecaster', 'renderer']
train_cfg = dict(
    updates=dict(
        main=dict(parts=_parts, objectives=['main']),
        perceptual=dict(parts=_parts, objectives=['perceptual']),
    ),
    weights=dict(structure=7.0, contrast=3.0, perceptual=25.0, camera=0.2),
)
