"""Optical flow estimators."""

from mmvidpred.models.flow.base import FlowEstimator
from mmvidpred.models.flow.coarse import CoarseFlow
from mmvidpred.models.flow.dis import DISFlow
from mmvidpred.models.flow.pwcnet import PWCNet

__all__ = ['CoarseFlow', 'DISFlow', 'FlowEstimator', 'PWCNet']
