_base_ = [
    '../_base_/models/anyvideo.py',
    '../_base_/datasets/scenes.py',
    '../_base_/default_runtime.py',
]

model = dict(**_base_.clip)
