# KTH as published: grey 128×128, 10→20. Persons 1–14 train, 15–16 validate and 17–25 test.
_base_ = './loaders.py'

train_dataloader = dict(
    dataset=dict(
        type='KTH',
        data_root='data/kth',
        split='train',
        balance=True,
        pipeline=[
            dict(type='RandomFlip'),
            dict(type='RandomPasserby'),
            dict(type='RandomSlide', prob=0.15),
            dict(type='RandomZoom'),
            dict(type='RandomLighting', invert=0.25),
        ],
    )
)
val_dataloader = dict(dataset=dict(type='KTH', data_root='data/kth', split='val', max_clips=256))
test_dataloader = dict(dataset=dict(type='KTH', data_root='data/kth', split='test'))
