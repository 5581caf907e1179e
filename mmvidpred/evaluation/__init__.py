"""Scores of predicted frames."""

from mmvidpred.evaluation.accuracy import Accuracy
from mmvidpred.evaluation.field_metrics import FieldMetrics
from mmvidpred.evaluation.frame_metrics import FrameMetrics
from mmvidpred.evaluation.scores import score_frames

__all__ = ['Accuracy', 'FieldMetrics', 'FrameMetrics', 'score_frames']
