# On the KTH subset benchmark, with the iterations of the small ConvLSTM.
_base_ = [
    '../_base_/models/trajgru_small.py',
    '../_base_/datasets/kth_subset.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=20, size=128, channels=1, pixel_loss=dict(patch=8), residual=True)
train_cfg = dict(max_iters=4_500, val_interval=900)
train_dataloader = dict(batch_size=4)
