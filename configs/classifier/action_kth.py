_base_ = [
    '../_base_/models/action_classifier.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

train_dataloader = dict(dataset=_base_.action_clips)
val_evaluator = dict(_delete_=True, type='Accuracy')
test_evaluator = dict(type='Accuracy')
default_hooks = dict(preview=dict(clips=0))
train_cfg = dict(max_iters=10_000)
