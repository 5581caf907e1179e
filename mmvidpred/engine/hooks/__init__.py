"""What happens between stages, and around iterations."""

from mmvidpred.engine.hooks.balance import AdversarialBalanceHook
from mmvidpred.engine.hooks.best import BestWeightsHook
from mmvidpred.engine.hooks.checkpoint import CheckpointHook, WeightFileHook
from mmvidpred.engine.hooks.freeze import FreezeHook
from mmvidpred.engine.hooks.preview import PreviewHook
from mmvidpred.engine.hooks.progress import StageProgressHook
from mmvidpred.engine.hooks.scheduled_value import ScheduledValueHook

__all__ = [
    'AdversarialBalanceHook',
    'BestWeightsHook',
    'CheckpointHook',
    'FreezeHook',
    'PreviewHook',
    'ScheduledValueHook',
    'StageProgressHook',
    'WeightFileHook',
]
