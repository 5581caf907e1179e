"""Predictors and their parts, all built from config through ``MODELS``."""

from mmvidpred.models import backbones, flow, heads, losses, predictors
from mmvidpred.models.base import BasePredictor, BaseVideoModel, DisentangledPredictor
from mmvidpred.models.classifier import ActionClassifier
from mmvidpred.models.preprocessor import ClipPreprocessor
from mmvidpred.models.tracking import LayerTracker

__all__ = [
    'ActionClassifier',
    'BasePredictor',
    'BaseVideoModel',
    'ClipPreprocessor',
    'DisentangledPredictor',
    'LayerTracker',
    'backbones',
    'flow',
    'heads',
    'losses',
    'predictors',
]
