# Moving digits that the code draws itself, 64×64, 10→10.
_base_ = './loaders.py'

_digits = dict(type='DrawnDigits')
train_dataloader = dict(num_workers=0, dataset=dict(_digits, split='train'))
val_dataloader = dict(batch_size=32, dataset=dict(_digits, split='val', clips=64))
test_dataloader = dict(batch_size=32, dataset=dict(_digits, split='test', clips=256))
