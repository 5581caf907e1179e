"""Encoders of frames, frame pairs and flow.

Each maps ``N C H W`` in about 0–1 to a tuple of features, from fine to coarse, whose last
entry is the code.
"""

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn

from mmvidpred.models.blocks import (
    BLOCK_GAIN,
    ResidualBlock,
    conv_block,
    init_convolutions,
    patchify,
    perceptron,
    require_multiple,
)
from mmvidpred.registry import MODELS


def _bounded(code: Tensor, normalize: bool) -> Tensor:
    if normalize:
        return code * (code.square().mean(1, keepdim=True) + 1e-4).rsqrt()
    return code.tanh()


@MODELS.register_module()
class VectorEncoder(nn.Module):
    """SEE-Net's published encoder: four convolutions, two linear layers and no skips."""

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (16, 32, 64, 128),
        hidden: int = 1024,
        code_channels: int = 128,
        init_std: float = 1e-4,
    ) -> None:
        super().__init__()
        factor = 2 ** (len(widths) - 1)
        require_multiple(size, factor)
        self.convs = nn.Sequential(
            conv_block(in_channels, widths[0], 5, norm='instance'),
            *(conv_block(a, b, 3, stride=2, norm='instance') for a, b in pairwise(widths)),
        )
        init_convolutions(self.convs, init_std)
        self.fc = perceptron([widths[-1] * size[0] * size[1] // factor**2, hidden, code_channels])

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        return (self.fc(self.convs(2 * x - 1).flatten(1)).tanh(),)


@MODELS.register_module()
class BlockEncoder(nn.Module):
    """MSnet's encoder: each block gives a skip feature, then halves the size.

    Args:
        group_norm: Normalise each convolution, which discards brightness and contrast. Without,
            only the input's mean is taken off, and ``BlockGenerator`` puts it back.
        normalize: As for :class:`PatchEncoder`.
    """

    def __init__(
        self,
        in_channels: int,
        code_channels: int,
        widths: Sequence[int] = (32, 64, 128, 128),
        group_norm: bool = False,
        normalize: bool = False,
    ) -> None:
        super().__init__()
        self.group_norm, self.normalize = group_norm, normalize
        steps, norm = pairwise([in_channels, *widths]), 'group' if group_norm else None
        self.keep = nn.ModuleList(conv_block(a, b, 3, norm=norm) for a, b in steps)
        self.halve = nn.ModuleList(conv_block(w, w, 4, stride=2, norm=norm) for w in widths)
        self.code = nn.Conv2d(widths[-1], code_channels, 3, padding=1)

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        if not self.group_norm:
            x = BLOCK_GAIN * (x - x.mean((1, 2, 3), keepdim=True))
        skips = []
        for keep, halve in zip(self.keep, self.halve, strict=True):
            skips.append(keep(x))
            x = halve(skips[-1])
        return (*skips, _bounded(self.code(x), self.normalize))


@MODELS.register_module()
class PatchEncoder(nn.Module):
    """A fast encoder: it turns patches into channels and does no work at full size.

    It has no norm layers, which would discard brightness and speed.

    Args:
        widths: Channels at each level; the first is ``patch_size`` times smaller than the frame,
            and each further one halves the size.
        dilations: One residual block at the last level for each.
        normalize: Scale each cell of the code to a root mean square of one. Otherwise it passes
            through tanh, which a loss that pulls codes together can saturate for good.
    """

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (32, 64),
        code_channels: int = 16,
        patch_size: int = 4,
        dilations: Sequence[int] = (1,),
        normalize: bool = False,
    ) -> None:
        super().__init__()
        require_multiple(size, patch_size * 2 ** (len(widths) - 1))
        self.patch_size, self.normalize = patch_size, normalize
        self.levels = nn.ModuleList([conv_block(in_channels * patch_size**2, widths[0], 3)])
        self.levels.extend(conv_block(a, b, 3, stride=2) for a, b in pairwise(widths))
        self.blocks = nn.Sequential(*(ResidualBlock(widths[-1], d) for d in dilations))
        self.code = nn.Conv2d(widths[-1], code_channels, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        x, features = patchify(x, self.patch_size), []
        for level in self.levels:
            x = level(x)
            features.append(x)
        features[-1] = self.blocks(x)
        return (*features, _bounded(self.code(features[-1]), self.normalize))


@MODELS.register_module()
class DCGANEncoder(nn.Module):
    """DrNet's encoder: strided convolutions, each giving a skip feature, then a vector.

    Args:
        patch_size: First turn patches of this side into channels; not as published.
    """

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        code_channels: int,
        widths: Sequence[int] = (64, 128, 256, 512),
        patch_size: int = 1,
    ) -> None:
        super().__init__()
        self.patch_size, factor = patch_size, patch_size * 2 ** len(widths)
        require_multiple(size, factor)
        steps = pairwise([in_channels * patch_size**2, *widths])
        self.levels = nn.ModuleList(conv_block(a, b, 4, stride=2, norm='batch') for a, b in steps)
        self.code = nn.Sequential(
            nn.Conv2d(
                widths[-1], code_channels, (size[0] // factor, size[1] // factor), bias=False
            ),
            nn.BatchNorm2d(code_channels),
            nn.Tanh(),
            nn.Flatten(),
        )
        init_convolutions(self, 0.02)

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        features = [patchify(x, self.patch_size)]
        for level in self.levels:
            features.append(level(features[-1]))
        return (*features[1:], self.code(features[-1]))
