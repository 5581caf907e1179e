_base_ = [
    '../_base_/models/seenet.py',
    '../_base_/datasets/demo.py',
    '../_base_/default_runtime.py',
]

model = dict(
    context=10,
    horizon=10,
    size=64,
    channels=1,
    flow=dict(type='DISFlow'),
    pixel_loss=dict(floor=0.01),
)
train_cfg = dict(max_iters=600, weights=dict(adversarial=1e-3))
train_dataloader = dict(batch_size=8)
