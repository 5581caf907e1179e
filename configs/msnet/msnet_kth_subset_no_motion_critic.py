# MSnet without Dm.
_base_ = './msnet_kth_subset.py'

model = dict(motion_critic=None)
