_base_ = [
    '../_base_/models/convlstm.py',
    '../_base_/datasets/mmnist.py',
    '../_base_/default_runtime.py',
]

model = dict(context=10, horizon=10, size=64, channels=1, patch_size=4)
