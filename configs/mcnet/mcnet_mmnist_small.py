_base_ = [
    '../_base_/models/mcnet_small.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=64, channels=1, pixel_loss=dict(floor=0.1))
