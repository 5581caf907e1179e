"""The second halves of SEE-Net's auto-encoders: from a code to ``N C H W`` in about 0–1."""

from collections.abc import Sequence
from itertools import pairwise

import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.blocks import SLOPE, init_convolutions, perceptron, unit
from mmvidpred.registry import MODELS


@MODELS.register_module()
class VectorDecoder(nn.Module):
    """SEE-Net's published decoder, the mirror of ``VectorEncoder``."""

    def __init__(
        self,
        code_shape: Sequence[int],
        channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (128, 64, 32, 16),
        hidden: int = 1024,
        init_std: float = 1e-4,
    ) -> None:
        super().__init__()
        factor = 2 ** (len(widths) - 1)
        self.start = (widths[0], size[0] // factor, size[1] // factor)
        self.fc = perceptron([code_shape[0], hidden, widths[0] * self.start[1] * self.start[2]])
        self.convs = nn.Sequential(
            *(unit(a, b, 3, stride=2, norm='instance', up=True) for a, b in pairwise(widths)),
            nn.Conv2d(widths[-1], channels, 5, padding=2, padding_mode='reflect', bias=False),
        )
        init_convolutions(self.convs, init_std)

    def forward(self, code: Tensor) -> Tensor:
        maps = F.leaky_relu(self.fc(code), SLOPE).unflatten(1, self.start)
        return self.convs(maps).float().tanh() / 2 + 0.5


@MODELS.register_module()
class FoldedDecoder(nn.Module):
    """Decodes a spatial code at its own size, then unfolds channels into pixels."""

    def __init__(
        self, code_shape: Sequence[int], channels: int, size: Sequence[int], width: int = 64
    ) -> None:
        super().__init__()
        fold = size[0] // code_shape[1]
        self.layers = nn.Sequential(
            unit(code_shape[0], width, 3),
            nn.Conv2d(width, channels * fold**2, 1),
            nn.PixelShuffle(fold),
        )

    def forward(self, code: Tensor) -> Tensor:
        return self.layers(code).float() + 0.5
