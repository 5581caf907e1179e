# Physical fields in .npy or .npz arrays, with the runtime that scores them.
_base_ = ['./datasets/loaders.py', './default_runtime.py']

clip = dict(context=10, horizon=10, stride=1)
# For a method's config. The training data replaces the size and the channels.
for_fields = dict(**clip, size=64, channels=1)

_arrays = dict(type='FieldArrays', data_root='data/fields', **clip)
train_dataloader = dict(batch_size=4, dataset=dict(_arrays, split='train', crop=128))
val_dataloader = dict(batch_size=1, dataset=dict(_arrays, split='val', max_clips=32))
test_dataloader = dict(batch_size=1, dataset=dict(_arrays, split='test'))
val_evaluator = dict(_delete_=True, type='FieldMetrics')
test_evaluator = dict(type='FieldMetrics')
