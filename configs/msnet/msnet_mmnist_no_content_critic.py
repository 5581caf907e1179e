# MSnet without Dc.
_base_ = './msnet_mmnist.py'

model = dict(content_critic=None)
