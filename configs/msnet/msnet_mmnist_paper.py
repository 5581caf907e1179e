_base_ = [
    '../_base_/models/msnet_paper.py',
    '../_base_/datasets/mmnist_file.py',
    '../_base_/default_runtime.py',
]

# The content code is 4×4×8 and the motion code 4×4×4.
model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    content_encoder=dict(code_channels=8),
    motion_encoder=dict(code_channels=4),
    offsets=(-5, 5),
)
_beta = 3.3e-5
train_cfg = dict(
    weights=dict(frame_adversarial=_beta, content_adversarial=_beta, motion_adversarial=_beta)
)
train_dataloader = dict(batch_size=8)
