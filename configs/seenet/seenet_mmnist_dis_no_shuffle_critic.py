# SEE-Net without its shuffle discriminator.
_base_ = './seenet_mmnist_dis.py'

model = dict(shuffle_critic=None)
