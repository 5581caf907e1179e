# Scenes that the code generates itself, 8→5.
_base_ = './loaders.py'

clip = dict(context=8, horizon=5, size=(144, 192), channels=3, stride=1)

_scenes = dict(type='GeneratedScenes', **clip)
train_dataloader = dict(batch_size=4, dataset=dict(_scenes, split='train'))
val_dataloader = dict(dataset=dict(_scenes, split='val', clips=16))
test_dataloader = dict(dataset=dict(_scenes, split='test', clips=256))
