"""PWC-Net's cost volume in plain PyTorch: mmcv-lite has none, and compiled mmcv's needs CUDA."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Correlation(nn.Module):
    """``out[n, dy, dx, y, x] = Σ_c first[n, c, y, x] · second[n, c, y + dy − r, x + dx − r]``.

    The same as ``mmcv.ops.Correlation`` with the settings that PWC-Net uses.

    Args:
        compiled: That operator, to use for what is on a GPU.
    """

    kernel_size = 1

    def __init__(
        self, max_displacement: int, padding: int = 0, compiled: nn.Module | None = None
    ) -> None:
        super().__init__()
        if padding:
            raise NotImplementedError('padded correlation needs a compiled mmcv')
        self.radius, self.compiled = max_displacement, compiled

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        if self.compiled is not None and first.is_cuda:
            return self.compiled(first, second)
        height, width = first.shape[-2:]
        padded, span = F.pad(second, (self.radius,) * 4), 2 * self.radius + 1
        costs = [
            (first * padded[..., dy : dy + height, dx : dx + width]).sum(dim=1)
            for dy in range(span)
            for dx in range(span)
        ]
        return torch.stack(costs, dim=1).unflatten(1, (span, span))
