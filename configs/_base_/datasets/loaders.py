# What all data sets share; each adds its `dataset` entries. Workers are not persistent, as
# those would die of the signal that should save a checkpoint.
train_dataloader = dict(
    batch_size=16,
    num_workers=1,
    persistent_workers=False,
    sampler=dict(type='SeekableSampler'),
    collate_fn=dict(type='mmvidpred.collate_clips'),
)
val_dataloader = dict(
    batch_size=8,
    num_workers=0,
    persistent_workers=False,
    sampler=dict(type='DefaultSampler', shuffle=False),
    collate_fn=dict(type='mmvidpred.collate_clips'),
)
test_dataloader = val_dataloader

val_cfg = dict()
test_cfg = dict()
val_evaluator = dict(type='FrameMetrics', baselines=[])
test_evaluator = dict(type='FrameMetrics')
