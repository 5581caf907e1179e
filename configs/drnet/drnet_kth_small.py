_base_ = [
    '../_base_/models/drnet_small.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=20,
    size=128,
    channels=1,
    generator=dict(residual=True),
    content_encoder=dict(fold=4),
    pose_encoder=dict(fold=4),
)
train_dataloader = dict(batch_size=16)
