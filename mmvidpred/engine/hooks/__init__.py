"""What happens between stages, and around iterations."""

from mmvidpred.engine.hooks.best import BestWeightsHook
from mmvidpred.engine.hooks.checkpoint import CheckpointHook, WeightFileHook
from mmvidpred.engine.hooks.freeze import FreezeHook
from mmvidpred.engine.hooks.preview import PreviewHook
from mmvidpred.engine.hooks.progress import StageProgressHook

__all__ = [
    'BestWeightsHook',
    'CheckpointHook',
    'FreezeHook',
    'PreviewHook',
    'StageProgressHook',
    'WeightFileHook',
]
