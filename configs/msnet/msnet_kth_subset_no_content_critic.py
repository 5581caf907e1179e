# MSnet without Dc.
_base_ = './msnet_kth_subset.py'

model = dict(content_critic=None)
