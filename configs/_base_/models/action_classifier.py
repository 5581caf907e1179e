# The action classifier for `mmvidpred analyze inception`.
_base_ = '../schedules/muon.py'

model = dict(
    type='ActionClassifier',
    backbone=dict(type='PatchEncoder', widths=[32, 64, 64], code_channels=64, dilations=[1, 2]),
    classes=6,
    context=10,
    horizon=20,
    size=128,
    channels=1,
)
train_cfg = dict(
    updates=dict(main=dict(parts=['backbone', 'head'], objectives=['main'])),
    order=['main'],
    stages=dict(main=dict(iters=600, updates=['main'], monitor='accuracy')),
)
# For the training set. No sliding: it would turn one action into another.
action_clips = dict(
    horizon=1,
    pipeline=[dict(type='RandomFlip'), dict(type='RandomZoom'), dict(type='RandomLighting')],
)
