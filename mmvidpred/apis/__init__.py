"""What programs call."""

from mmvidpred.apis.inferencer import Prediction, VideoPredictionInferencer
from mmvidpred.apis.loading import init_model

__all__ = ['Prediction', 'VideoPredictionInferencer', 'init_model']
