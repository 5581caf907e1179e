"""Discriminators. Each returns logits."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.backbones.lstm import FullPrecisionLSTM
from mmvidpred.models.blocks import conv_block, init_convolutions, over_time, patchify, perceptron
from mmvidpred.registry import MODELS


@MODELS.register_module()
class FrameCritic(nn.Module):
    """One logit for each whole image ``N C H W``; the defaults are SEE-Net's.

    Args:
        norm_first: Whether the first convolution is normalised like the others.
    """

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (16, 32, 64, 128),
        kernel: int = 3,
        norm: str = 'instance',
        norm_first: bool = True,
        init_std: float = 1e-4,
    ) -> None:
        super().__init__()
        self.convs = nn.Sequential(
            conv_block(in_channels, widths[0], kernel, 2, norm if norm_first else None),
            *(conv_block(a, b, kernel, 2, norm) for a, b in pairwise(widths)),
        )
        init_convolutions(self.convs, init_std)
        cells = prod(-(-side // 2 ** len(widths)) for side in size)
        self.out = nn.Linear(widths[-1] * cells, 1)

    def forward(self, images: Tensor) -> Tensor:
        return self.out(self.convs(2 * images - 1).flatten(1))


@MODELS.register_module()
class PatchCritic(nn.Module):
    """One logit for each patch of ``N C H W``, as in pix2pix.

    Args:
        patch_size: First turn patches of this side into channels, which is much faster.
    """

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (64, 128, 256),
        patch_size: int = 1,
    ) -> None:
        super().__init__()
        self.patch_size = patch_size
        one_cell = min(size) < patch_size * 2 ** (
            len(widths) + 1
        )  # too small for the usual padding
        self.layers = nn.Sequential(
            conv_block(in_channels * patch_size**2, widths[0], 4, stride=2),
            *(conv_block(a, b, 4, stride=2, norm='group') for a, b in pairwise(widths)),
            nn.Conv2d(widths[-1], 1, 4, padding=1 + one_cell),
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(patchify(images, self.patch_size)).flatten(1)


def _pooled_shape(code_shape: Sequence[int], grid: int | None) -> tuple[int, ...]:
    return (code_shape[0], grid, grid) if grid else tuple(code_shape)


def _flatten(code: Tensor, grid: int | None) -> Tensor:
    return (F.adaptive_avg_pool2d(code, grid) if grid else code).flatten(1)


@MODELS.register_module()
class CodeCritic(nn.Module):
    """A perceptron on one code or several, each ``N ...``.

    Args:
        grid: Average spatial codes down to this side first.
    """

    def __init__(
        self,
        code_shape: Sequence[int],
        codes: int = 1,
        widths: Sequence[int] = (256, 256),
        slope: float = 0.2,
        grid: int | None = None,
    ) -> None:
        super().__init__()
        self.grid = grid
        self.layers = perceptron([codes * prod(_pooled_shape(code_shape, grid)), *widths, 1], slope)

    def forward(self, *codes: Tensor) -> Tensor:
        return self.layers(torch.cat([_flatten(code, self.grid) for code in codes], dim=1))


@MODELS.register_module()
class ShuffleCritic(nn.Module):
    """SEE-Net's shuffle discriminator: is a sequence of codes ``B T ...`` in order?

    Args:
        length: Codes in a sequence.
        grid: Average spatial codes down to this side first.
    """

    def __init__(
        self,
        code_shape: Sequence[int],
        length: int,
        hidden: int = 64,
        layers: int = 2,
        grid: int | None = None,
    ) -> None:
        super().__init__()
        self.grid = grid
        inputs = prod(_pooled_shape(code_shape, grid))
        self.lstm = FullPrecisionLSTM(inputs, hidden, layers, bidirectional=True)
        self.out = nn.Linear(length * 2 * hidden, 1)

    def forward(self, codes: Tensor) -> Tensor:
        outputs, _ = self.lstm(over_time(lambda code: _flatten(code, self.grid), codes))
        return self.out(outputs.flatten(1))
