"""Distances between a prediction and its target, both ``... C H W``."""

import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.registry import MODELS


@MODELS.register_module()
class L1Loss(nn.Module):
    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        return F.l1_loss(prediction.float(), target.float())


@MODELS.register_module()
class MSELoss(nn.Module):
    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        return F.mse_loss(prediction.float(), target.float())


@MODELS.register_module()
class LogMSELoss(nn.Module):
    """The mean over frames of ``log(1 + MSE / floor)``: PSNR as a loss.

    Under plain MSE the few frames with fast motion outweigh all others.

    Args:
        floor: Errors below this, such as sensor noise, hardly count.
        patch: Average it with the same loss over patches of this side. That makes a faint
            error on plain ground, such as a ghost, count even beside a large one.
    """

    def __init__(self, floor: float = 1e-4, patch: int | None = None) -> None:
        super().__init__()
        self.floor, self.patch = floor, patch

    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        errors = F.mse_loss(prediction.float(), target.float(), reduction='none')
        errors = errors.flatten(0, -4) / self.floor
        loss = errors.mean((1, 2, 3)).log1p().mean()
        if self.patch is None:
            return loss
        return (loss + F.avg_pool2d(errors, self.patch).mean(dim=1).log1p().mean()) / 2


@MODELS.register_module()
class GradientDifferenceLoss(nn.Module):
    """The mean of ``| |∇x| − |∇x̂| |``, added over both axes (Mathieu et al., 2016)."""

    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        down, across = (
            F.l1_loss(prediction.float().diff(dim=axis).abs(), target.diff(dim=axis).abs())
            for axis in (-2, -1)
        )
        return down + across
