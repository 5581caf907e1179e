"""A small U-Net with no norms, so that a frame's size does not change what it computes."""

from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.blocks import SLOPE, ResidualBlock, conv_block, perceptron


class UNet(nn.Module):
    """Maps ``N in_channels h w`` and a vector ``N conditions`` to ``N widths[0] h w``.

    Each further width halves the size. At the smallest, every place learns the frame's mean.
    """

    def __init__(
        self, in_channels: int, conditions: int, widths: Sequence[int], depth: int
    ) -> None:
        super().__init__()
        pairs = list(pairwise(widths))
        self.stem, self.condition = (
            nn.Conv2d(in_channels, widths[0], 1),
            nn.Linear(conditions, widths[0]),
        )
        self.down = nn.ModuleList(
            nn.Sequential(
                conv_block(fine, coarse, 3, 2), *(ResidualBlock(coarse) for _ in range(depth))
            )
            for fine, coarse in pairs
        )
        self.overall = perceptron([widths[-1] + conditions, widths[-1], widths[-1]])
        self.middle = ResidualBlock(widths[-1], dilation=2)
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairs[::-1])
        self.up = nn.ModuleList(nn.Conv2d(fine, fine, 3, padding=1) for fine, _ in pairs[::-1])

    def forward(self, maps: Tensor, conditions: Tensor) -> Tensor:
        x = F.leaky_relu_(self.stem(maps).add_(self.condition(conditions)[..., None, None]), SLOPE)
        skips = []
        for down in self.down:
            skips.append(x)
            x = down(x)
        overall = self.overall(torch.cat([x.mean(dim=(2, 3)), conditions], dim=1))
        x = self.middle(x + overall[..., None, None])
        for narrow, up in zip(self.narrow, self.up, strict=True):
            x = F.interpolate(narrow(x), scale_factor=2.0, mode='bilinear').add_(skips.pop())
            x = x + F.leaky_relu_(up(x), SLOPE)
        return x
