# MSR Action, 10→10 in colour at 128×128. Persons 2 and 6 test, and person 1 validates.
_base_ = './loaders.py'

_msr = dict(type='MSRAction', data_root='data/msr', context=10, horizon=10, size=128, channels=3)
train_dataloader = dict(
    dataset=dict(
        _msr,
        split='train',
        pipeline=[dict(type='RandomFlip'), dict(type='RandomZoom'), dict(type='RandomLighting')],
    )
)
val_dataloader = dict(dataset=dict(_msr, split='val', max_clips=256))
test_dataloader = dict(dataset=dict(_msr, split='test'))
