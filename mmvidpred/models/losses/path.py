"""The distance between a forecast path and a tracked one."""

from torch import Tensor, nn

from mmvidpred.registry import MODELS

FREEDOM = 3.0


@MODELS.register_module()
class PathLoss(nn.Module):
    """The negative log-likelihood of ``... 2`` under Student's t, given ``... 4`` (mean, scale).

    Its heavy tails forgive the clips in which the tracker lost its object.
    """

    def forward(self, predicted: Tensor, tracked: Tensor) -> Tensor:
        mean, scale = predicted.chunk(2, dim=-1)
        errors = ((mean - tracked) / scale).square() / FREEDOM
        return ((FREEDOM + 1) / 2 * errors.log1p() + scale.log()).mean()
