"""Losses. All are means, computed in float32."""

from mmvidpred.models.losses.adversarial import AdversarialLoss
from mmvidpred.models.losses.consistency import ConsistencyLoss
from mmvidpred.models.losses.latent import CodeLoss, DisplacementLoss
from mmvidpred.models.losses.path import PathLoss
from mmvidpred.models.losses.perceptual import ContrastLoss, LPIPSLoss, SSIMLoss
from mmvidpred.models.losses.pixel import GradientDifferenceLoss, L1Loss, LogMSELoss, MSELoss
from mmvidpred.models.losses.shuffle import ShuffleLoss

__all__ = [
    'AdversarialLoss',
    'CodeLoss',
    'ConsistencyLoss',
    'ContrastLoss',
    'DisplacementLoss',
    'GradientDifferenceLoss',
    'L1Loss',
    'LPIPSLoss',
    'LogMSELoss',
    'MSELoss',
    'PathLoss',
    'SSIMLoss',
    'ShuffleLoss',
]
