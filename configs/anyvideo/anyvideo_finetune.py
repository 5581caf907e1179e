# Adapts the shipped model to a folder of your videos, at their own size.
_base_ = [
    '../_base_/models/anyvideo.py',
    '../_base_/datasets/loaders.py',
    '../_base_/default_runtime.py',
]

load_from = 'anyvideo'
clip = dict(context=8, horizon=5, channels=3, stride=1)

_folder = dict(type='VideoFolder', data_root='data/videos', size=None, **clip)
train_dataloader = dict(batch_size=1, num_workers=0, dataset=dict(_folder, split='train'))
val_dataloader = dict(batch_size=1, dataset=dict(_folder, split='val', max_clips=12))
test_dataloader = dict(batch_size=1, dataset=dict(_folder, split='test'))

# The size is a nominal one; the videos have their own.
model = dict(**clip, size=(144, 192), frames_per_clip=1)
optim_wrapper = dict(optimizer=dict(lr=1e-3))
train_cfg = dict(
    order=['main'],
    stages=dict(main=dict(iters=640, updates=['main'], monitor='psnr', restore_best=True)),
    weights=dict(contrast=1.0),
    val_interval=160,
)
