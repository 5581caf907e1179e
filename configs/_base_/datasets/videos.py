# A folder of your own videos.
_base_ = './loaders.py'

# The one place for these: the model and every split get them from here.
# `size` is a side or (height, width), in multiples of 8; `stride=2` takes every other frame.
clip = dict(context=10, horizon=10, size=128, channels=3, stride=1)

_folder = dict(type='VideoFolder', data_root='data/videos', **clip)
train_dataloader = dict(
    batch_size=8,
    dataset=dict(
        _folder,
        split='train',
        pipeline=[dict(type='RandomFlip'), dict(type='RandomZoom'), dict(type='RandomLighting')],
    ),
)
val_dataloader = dict(dataset=dict(_folder, split='val', max_clips=64))
test_dataloader = dict(dataset=dict(_folder, split='test'))
