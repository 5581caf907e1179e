_base_ = ['../_base_/models/msnet.py', '../_base_/datasets/demo.py', '../_base_/default_runtime.py']
model = dict(context=10, horizon=10, size=64, channels=1, pixel_loss=dict(floor=1e-2))
