"""Distances between forecast motion codes and true ones, both ``B T ...``."""

import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.displacement import SHIFT
from mmvidpred.registry import MODELS


@MODELS.register_module()
class CodeLoss(nn.Module):
    """The mean squared error (MSnet, eq. 13)."""

    def forward(self, forecast: Tensor, true: Tensor, reference: Tensor) -> Tensor:
        return F.mse_loss(forecast.float(), true.float())


@MODELS.register_module()
class DisplacementLoss(nn.Module):
    """The mean distance between the shifts of displacement codes, in cells.

    A cell counts by the reference frame's contrast in it: a flat one has no motion to be seen.
    """

    def forward(self, forecast: Tensor, true: Tensor, reference: Tensor) -> Tensor:
        grey, cell = reference.mean(1, keepdim=True), reference.shape[-1] // forecast.shape[-1]
        variance = F.avg_pool2d(grey.square(), cell) - F.avg_pool2d(grey, cell) ** 2
        contrast = variance.clamp(min=0).sqrt() + 1e-4
        distance = ((forecast - true)[:, :, SHIFT].square().sum(2) + 0.01).sqrt()
        return (distance * contrast / contrast.mean((2, 3), keepdim=True)).mean()
