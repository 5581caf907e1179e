_base_ = [
    '../_base_/models/action_classifier.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

# No sliding: it would turn one action into another.
train_dataloader = dict(
    dataset=dict(
        horizon=1,
        pipeline=[dict(type='RandomFlip'), dict(type='RandomZoom'), dict(type='RandomLighting')],
    )
)
val_evaluator = dict(_delete_=True, type='Accuracy')
test_evaluator = dict(type='Accuracy')
default_hooks = dict(preview=dict(clips=0))
