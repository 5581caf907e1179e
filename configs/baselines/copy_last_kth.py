# Needs no training and no weights: mmvidpred test copy_last_kth
_base_ = ['../_base_/datasets/kth.py', '../_base_/default_runtime.py']

model = dict(type='CopyLast', context=10, horizon=20, size=128, channels=1)
train_dataloader = None
