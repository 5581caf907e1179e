"""What programs call."""

from mmvidpred.apis.inferencer import VideoPredictionInferencer
from mmvidpred.apis.loading import init_model
from mmvidpred.apis.prediction import Prediction

__all__ = ['Prediction', 'VideoPredictionInferencer', 'init_model']
