# On Moving MNIST, with the iterations of the small ConvLSTM.
_base_ = [
    '../_base_/models/frnn_small.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=64, channels=1, pixel_loss=dict(floor=0.1))
train_cfg = dict(max_iters=6_300, val_interval=1_300)
train_dataloader = dict(batch_size=8)
