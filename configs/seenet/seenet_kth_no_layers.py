_base_ = [
    '../_base_/models/seenet_no_layers.py',
    '../_base_/models/pwcnet.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=20,
    size=128,
    channels=1,
    flow=_base_.pwcnet,
    content_frames=10,
    content_encoder=dict(patch_size=8),
    motion_encoder=dict(cell=16),
    targets=3,
)
train_cfg = dict(max_iters=60_000, val_interval=5000)
train_dataloader = dict(batch_size=8)
