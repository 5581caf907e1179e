_base_ = [
    __import__('mmvidpred').config_path('_base_/datasets/demo.py'),
    __import__('mmvidpred').config_path('_base_/default_runtime.py'),
]
custom_imports = dict(imports=['next_frame'])

model = dict(type='NextFrame', width=64, context=10, horizon=10, size=64, channels=1)
train_cfg = dict(
    type='StagedTrainLoop',
    updates=dict(main=dict(parts=['network'], objectives=['main'])),
    stages=dict(main=dict(iters=500, updates=['main'])),
    order=['main'],
)
optim_wrapper = dict(optimizer=dict(type='Adam', lr=1e-3))
