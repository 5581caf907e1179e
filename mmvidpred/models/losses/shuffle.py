"""SEE-Net's shuffle loss (eq. 3)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from mmvidpred.models.losses.adversarial import cross_entropy
from mmvidpred.registry import MODELS
from mmvidpred.structures import take


@MODELS.register_module()
class ShuffleLoss(nn.Module):
    """``−log SD(ordered) − log(1 − SD(shuffled))``.

    It is cooperative: the critic and whatever made the codes all minimise it.
    """

    def forward(self, critic: Callable[[Tensor], Tensor], codes: Tensor, order: Tensor) -> Tensor:
        """Take codes ``B T ...`` and a permutation ``B T``; an identity one is reversed."""
        unchanged = (order.diff(dim=1) > 0).all(dim=1, keepdim=True)
        order = torch.where(unchanged, order.flip(1), order)
        ordered, shuffled = critic(torch.cat([codes, take(codes, order)])).chunk(2)
        return cross_entropy(ordered, 1.0) + cross_entropy(shuffled, 0.0)
