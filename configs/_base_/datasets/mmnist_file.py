# The public Moving MNIST file, split as in the MSnet paper: 8,000 sequences, of which we hold
# 400 out for validation, and 2,000 for the test.
_base_ = './loaders.py'

_file = dict(type='MovingMNISTFile', data_root='data/mnist')
train_dataloader = dict(dataset=dict(_file, split='train'))
val_dataloader = dict(batch_size=32, dataset=dict(_file, split='val'))
test_dataloader = dict(batch_size=32, dataset=dict(_file, split='test'))
