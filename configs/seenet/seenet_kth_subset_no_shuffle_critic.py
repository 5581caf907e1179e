# SEE-Net without its shuffle discriminator.
_base_ = './seenet_kth_subset.py'

model = dict(shuffle_critic=None)
