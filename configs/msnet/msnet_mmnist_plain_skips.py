# MSnet with plain skips in place of motion-guided connections.
_base_ = './msnet_mmnist.py'

model = dict(generator=dict(connection=dict(type='PlainSkip')))
