# Needs no training and no weights: mmvidpred test copy_last_mmnist
_base_ = ['../_base_/datasets/mmnist.py', '../_base_/default_runtime.py']

model = dict(type='CopyLast', context=10, horizon=10, size=64, channels=1)
train_dataloader = None
