# Moving digits that the code draws itself, 64×64, 10→10.
_base_ = './loaders.py'

train_dataloader = dict(num_workers=0, dataset=dict(type='DrawnDigits', split='train'))
val_dataloader = dict(batch_size=32, dataset=dict(type='DrawnDigits', split='val', clips=64))
test_dataloader = dict(batch_size=32, dataset=dict(type='DrawnDigits', split='test', clips=256))
