"""What programs call."""

from mmvidpred.apis.inferencer import VideoPredictionInferencer
from mmvidpred.apis.loading import init_model
from mmvidpred.apis.prediction import Prediction
from mmvidpred.apis.stream import FrameStream
from mmvidpred.apis.watcher import Reading, Watcher

__all__ = [
    'FrameStream',
    'Prediction',
    'Reading',
    'VideoPredictionInferencer',
    'Watcher',
    'init_model',
]
