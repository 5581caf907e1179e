_base_ = [
    '../_base_/models/msnet_paper.py',
    '../_base_/datasets/kth.py',
    '../_base_/default_runtime.py',
]

# Both codes are 8×8×8. It trains on 10→10 and is tested on 10→20.
model = dict(
    context=10,
    horizon=20,
    size=128,
    channels=1,
    content_encoder=dict(code_channels=8),
    motion_encoder=dict(code_channels=8),
    offsets=(-9, 10),
)
_beta = 4e-5
train_cfg = dict(
    weights=dict(frame_adversarial=_beta, content_adversarial=_beta, motion_adversarial=_beta)
)
train_dataloader = dict(
    batch_size=8, dataset=dict(horizon=10, balance=False, pipeline=[dict(type='RandomFlip')])
)
