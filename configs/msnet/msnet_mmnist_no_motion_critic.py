# MSnet without Dm.
_base_ = './msnet_mmnist.py'

model = dict(motion_critic=None)
