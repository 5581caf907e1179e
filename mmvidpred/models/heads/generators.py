"""Generators of frames.

Each takes the content encoder's features, motion codes ``B T ...`` and the reference frame
``B C H W``, and returns ``B T C H W`` in about 0–1.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.blocks import (
    BLOCK_GAIN,
    SLOPE,
    ResidualBlock,
    add_per_clip,
    beside,
    conv_block,
    init_convolutions,
    over_time,
    per_step,
    require_multiple,
    resize,
    warp,
    zeroed,
)
from mmvidpred.models.building import Shape, build_part
from mmvidpred.models.heads.decoders import VectorDecoder
from mmvidpred.registry import MODELS

MASK_GAIN = 8  # a mask that is slow to open fully leaves a ghost


def gate(logits: Tensor, gain: float, bias: float | Tensor) -> Tensor:
    return (gain * logits).add_(bias).sigmoid_()


def _connections(cfg: dict | None, widths: Sequence[int], motion_shape: Shape) -> nn.ModuleList:
    cfg = cfg or dict(type='MotionGuidedConnection')
    return nn.ModuleList(
        build_part(cfg, channels=width, motion_channels=motion_shape[0]) for width in widths
    )


@MODELS.register_module()
class FusionGenerator(nn.Module):
    """SEE-Net's published generator: one layer fuses two vector codes for a decoder."""

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        size: Sequence[int],
        fused: int = 128,
        widths: Sequence[int] = (128, 64, 32, 16),
        hidden: int = 1024,
        init_std: float = 1e-4,
    ) -> None:
        super().__init__()
        self.fuse = nn.Linear(content_shapes[-1][0] + motion_shape[0], fused)
        self.decoder = VectorDecoder((fused,), channels, size, widths, hidden, init_std)

    def forward(self, content: Sequence[Tensor], motion: Tensor, reference: Tensor) -> Tensor:
        return over_time(self.decoder, self.fuse(beside(content[-1], motion)).tanh())


@MODELS.register_module()
class BlockGenerator(nn.Module):
    """MSnet's generator, the mirror of ``BlockEncoder``, with a connection at each scale.

    Args:
        group_norm: As for the encoder. With it, frames come out of a sigmoid.
    """

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        size: Sequence[int],
        connection: dict | None = None,
        group_norm: bool = False,
    ) -> None:
        super().__init__()
        self.group_norm, norm = group_norm, 'group' if group_norm else None
        code, *widths = (shape[0] for shape in reversed(content_shapes))
        require_multiple(size, 2 ** len(widths))
        self.stem = conv_block(code + motion_shape[0], widths[0], 3, norm=norm)
        self.enlarge = nn.ModuleList(
            conv_block(a, b, 4, stride=2, norm=norm, up=True)
            for a, b in pairwise([widths[0], *widths])
        )
        self.connections = _connections(connection, widths, motion_shape)
        self.refine = nn.ModuleList(conv_block(w, w, 3, norm=norm) for w in widths)
        self.out = zeroed(nn.Conv2d(widths[-1], channels, 3, padding=1))

    def forward(self, content: Sequence[Tensor], motion: Tensor, reference: Tensor) -> Tensor:
        code, *skips = reversed(content)
        x = self.stem(beside(code, motion).flatten(0, 1))
        for level, skip in enumerate(skips):
            carried = self.connections[level](skip, motion.flatten(0, 1))
            x = self.refine[level](self.enlarge[level](x) + carried)
        x = self.out(x).float().unflatten(0, motion.shape[:2])
        if self.group_norm:
            return x.sigmoid()
        return x / BLOCK_GAIN + reference.mean((1, 2, 3), keepdim=True)[:, None]


@MODELS.register_module()
class WarpingGenerator(nn.Module):
    """Moves the reference frame's pixels, and paints over it where that cannot work.

    Untrained, it nearly copies the reference. The mask lets it erase whatever has moved
    away, where an added residual would leave a ghost.

    Args:
        dilations: One residual block at the coarsest level for each.
        reach: Pixels of displacement for a network output of 1.
    """

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        size: Sequence[int],
        connection: dict | None = None,
        dilations: Sequence[int] = (1, 2),
        reach: float = 12.0,
    ) -> None:
        super().__init__()
        code, *widths = (shape[0] for shape in reversed(content_shapes))
        self.patch_size, self.reach = size[0] // content_shapes[0][1], reach
        self.from_motion = nn.Conv2d(motion_shape[0], widths[0], 3, padding=1)
        self.from_content = nn.Conv2d(code, widths[0], 3, padding=1, bias=False)
        self.connections = _connections(connection, widths, motion_shape)
        self.blocks = nn.Sequential(*(ResidualBlock(widths[0], d) for d in dilations))
        self.enlarge = nn.ModuleList(nn.ConvTranspose2d(a, b, 2, 2) for a, b in pairwise(widths))
        self.refine = nn.ModuleList(conv_block(width, width, 3) for width in widths[1:])
        self.displacement = zeroed(nn.Conv2d(widths[-1], 2, 1))
        self.mask_and_paint = zeroed(nn.Conv2d(widths[-1], (1 + channels) * self.patch_size**2, 1))

    def forward(self, content: Sequence[Tensor], motion: Tensor, reference: Tensor) -> Tensor:
        x = self._features(content, motion)
        grey = reference.mean((2, 3), keepdim=True)[:, None]
        return self._paint(x, motion, self._deform(x, motion, reference), grey)

    def _features(self, content: Sequence[Tensor], motion: Tensor) -> Tensor:
        """``(B T) C h w``, at the content encoder's finest level."""
        code, coarsest, *finer = reversed(content)
        motion = motion.flatten(0, 1)
        grid = coarsest.shape[-2:]
        x = resize(self.from_motion(motion), grid) + self.connections[0](coarsest, motion)
        x = self.blocks(add_per_clip(x, resize(self.from_content(code), grid)))
        for level, skip in enumerate(finer):
            x = self.enlarge[level](x) + self.connections[level + 1](skip, motion)
            x = self.refine[level](F.leaky_relu(x, SLOPE))
        return x

    def _planes(self, patches: Tensor, motion: Tensor) -> Tensor:
        """``B T C H W`` at the frame's size."""
        planes = F.pixel_shuffle(patches.contiguous(), self.patch_size)
        return planes.float().unflatten(0, motion.shape[:2])

    def _deform(self, x: Tensor, motion: Tensor, reference: Tensor) -> Tensor:
        displacement = self.reach * self.displacement(x).float().contiguous()  # (B T) 2 h w
        displacement = displacement.nan_to_num(0, 0, 0)  # or grid_sample's gradient can segfault
        displacement = resize(displacement, reference.shape[-2:])
        return warp(reference, displacement.unflatten(0, motion.shape[:2]))

    def _paint(self, x: Tensor, motion: Tensor, frames: Tensor, ground: Tensor) -> Tensor:
        mask, paint = self._planes(self.mask_and_paint(x), motion).tensor_split([1], dim=2)
        return torch.lerp(frames, ground + paint, gate(mask, MASK_GAIN, -2))


@MODELS.register_module()
class DCGANGenerator(nn.Module):
    """DrNet's decoder, the mirror of ``DCGANEncoder``, which concatenates its skips.

    Args:
        residual: Predict the change from the reference frame; not as published.
    """

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        size: Sequence[int],
        residual: bool = False,
    ) -> None:
        super().__init__()
        code, *widths = (shape[0] for shape in reversed(content_shapes))
        self.start, self.residual = content_shapes[-2], residual
        self.patch_size = size[0] // content_shapes[0][1] // 2
        self.expand = nn.Linear(code + motion_shape[0], prod(self.start), bias=False)
        self.norm = nn.Sequential(nn.BatchNorm2d(widths[0]), nn.LeakyReLU(SLOPE))
        self.levels = nn.ModuleList(
            conv_block(2 * a, b, 4, stride=2, norm='batch', up=True) for a, b in pairwise(widths)
        )
        self.levels.append(
            nn.ConvTranspose2d(2 * widths[-1], channels * self.patch_size**2, 4, 2, 1)
        )
        init_convolutions(self, 0.02)
        if residual:
            zeroed(self.levels[-1])

    def forward(self, content: Sequence[Tensor], motion: Tensor, reference: Tensor) -> Tensor:
        code, *skips = reversed(content)
        x = self.expand(beside(code, motion).flatten(0, 1))
        x = self.norm(x.unflatten(1, (*self.start[1:], -1)).movedim(3, 1))
        for level, skip in zip(self.levels, skips, strict=True):
            x = level(torch.cat([x, per_step(skip, motion.shape[1])], dim=1))
        x = F.pixel_shuffle(x.contiguous(), self.patch_size).float().unflatten(0, motion.shape[:2])
        return reference[:, None] + x if self.residual else x.sigmoid()
