"""Predictors and their parts, all built from config through ``MODELS``."""

from mmvidpred.models import backbones, flow, heads, losses, predictors
from mmvidpred.models.base import BaseVideoModel
from mmvidpred.models.classifier import ActionClassifier
from mmvidpred.models.disentangled import DisentangledPredictor
from mmvidpred.models.layered import LayeredPredictor
from mmvidpred.models.parts import Content, Motion
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.models.preprocessor import ClipPreprocessor
from mmvidpred.models.tracking import LayerTracker

__all__ = [
    'ActionClassifier',
    'BasePredictor',
    'BaseVideoModel',
    'ClipPreprocessor',
    'Content',
    'DisentangledPredictor',
    'LayerTracker',
    'LayeredPredictor',
    'Motion',
    'backbones',
    'flow',
    'heads',
    'losses',
    'predictors',
]
