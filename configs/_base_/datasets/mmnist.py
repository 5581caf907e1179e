# Moving MNIST, 64×64, 10→10, generated from MNIST. The test has 10,000 seeded clips of test digits.
_base_ = './loaders.py'

train_dataloader = dict(dataset=dict(type='MovingMNIST', data_root='data/mnist', split='train'))
val_dataloader = dict(
    batch_size=32, dataset=dict(type='MovingMNIST', data_root='data/mnist', split='val', clips=256)
)
test_dataloader = dict(
    batch_size=32, dataset=dict(type='MovingMNIST', data_root='data/mnist', split='test')
)
