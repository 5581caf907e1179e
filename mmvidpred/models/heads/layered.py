"""Cutting tracked layers out of the reference frame, and sliding them over a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi, sqrt
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.blocks import (
    ResidualBlock,
    beside,
    conv_block,
    over_time,
    patchify,
    require_multiple,
    zeroed,
)
from mmvidpred.models.building import Shape
from mmvidpred.models.heads.generators import MASK_GAIN, WarpingGenerator, gate
from mmvidpred.models.parts import Content, Motion
from mmvidpred.registry import MODELS
from mmvidpred.structures import Layers, Observed

COLOUR_GAIN = 4
# Untrained, a layer is opaque where its foreground stands out from the background.
FOREGROUND_GAIN, OPACITY_BIAS = 24, -4


def _shift_matrices(distance: Tensor, deviation: Tensor, side: int) -> Tensor:
    """``... side side``: entry (i, j) is the chance that pixel j moves to i."""
    moves = torch.arange(side, -side - 1, -1, device=distance.device)
    distance, deviation = side * distance[..., None], side * deviation[..., None]
    density = (-0.5 * ((moves - distance) / deviation).square().clamp(max=40)).exp()
    # Its sum over all whole numbers is at least this, which counts what leaves the frame.
    whole = (
        sqrt(2 * pi) * deviation * (1 - 2 * (-2 * (pi * deviation).square().clamp(max=10)).exp())
    )
    chances = density / density.sum(-1, True).maximum(whole)
    if torch.is_autocast_enabled(distance.device.type):  # now, before they are repeated
        chances = chances.to(torch.get_autocast_dtype(distance.device.type))
    # Reading rows of 2·side + 1 as rows of 2·side moves each one along by one.
    rows = chances[..., None, :].expand(*chances.shape[:-1], side, -1).flatten(-2)
    return rows[..., : 2 * side * side].unflatten(-1, (side, 2 * side))[..., side:]


def slide(planes: Tensor, path: Tensor) -> Tensor:
    """The mean of ``B T C H W`` over the Gaussian displacements ``B T 4`` of a path."""
    channels, height, width = planes.shape[2:]
    down = _shift_matrices(path[..., 0], path[..., 2], height)
    right = _shift_matrices(path[..., 1], path[..., 3], width)
    moved = (planes.flatten(2, 3) @ right.mT).unflatten(2, (channels, height))
    return down[:, :, None] @ moved


@dataclass
class Cutout:
    """One layer in each frame, before it slides: ``B T 1 H W`` and ``B T C H W``."""

    opacity: Tensor
    colour: Tensor


def cut_out(frames: Tensor, seen: Observed, gates: Tensor) -> tuple[Tensor, list[Cutout]]:
    """Fill each layer's place in ``frames`` with the background, and return the layers too.

    Args:
        gates: Logits ``B T 1+2K H W``. The first blends in the context's mean. Each layer then
            has one for its opacity, and one that blends its mean colour into its last.
    """
    layers, cutouts = seen.layers, []
    assert layers is not None
    to_mean, *of_layers = gates.split(1, dim=2)
    frames = torch.lerp(frames, layers.mean[:, None], gate(to_mean, MASK_GAIN, -2))
    for k in range(layers.foregrounds.shape[1]):
        contrast = layers.foregrounds[:, k, None].abs().amax(2, True)
        opacity = gate(of_layers[2 * k], MASK_GAIN, FOREGROUND_GAIN * contrast + OPACITY_BIAS)
        blend = gate(of_layers[2 * k + 1], COLOUR_GAIN, -1)
        colour = torch.lerp(seen.frames[:, -1:], layers.aligned_means[:, k, None], blend)
        cutouts.append(Cutout(opacity, colour))
        frames = torch.lerp(frames, layers.background[:, None], opacity)
    return frames, cutouts


def paste(frames: Tensor, cutouts: Sequence[Cutout], paths: Tensor) -> Tensor:
    """Slide each cutout along its path, and lay it over ``frames``."""
    for cutout, path in zip(cutouts, paths.unbind(2), strict=True):
        planes = torch.cat([cutout.opacity, cutout.opacity * cutout.colour], dim=2)
        opacity, colour = slide(planes, path).float().tensor_split([1], dim=2)
        frames = torch.addcmul(frames + colour, frames, opacity, value=-1)
    return frames


@MODELS.register_module()
class LayeredGenerator(WarpingGenerator):
    """Cuts each tracked layer out of the reference frame, and slides it along its path.

    A layer keeps its detail however far it goes, and blurs only as much as its path is
    unsure. The hole that it leaves shows the background as the tracker estimated it. The
    rest of the picture deforms as in :class:`WarpingGenerator`.
    """

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        size: Sequence[int],
        layers: int,
        **warping_args: Any,
    ) -> None:
        super().__init__(content_shapes, motion_shape, channels, size, **warping_args)
        gates = (1 + 2 * layers) * self.patch_size**2
        self.gates = zeroed(nn.Conv2d(content_shapes[0][0], gates, 1))

    def forward(self, content: Content, motion: Motion, reference: Tensor) -> Tensor:  # type: ignore[override]
        assert content.seen.layers is not None and motion.paths is not None
        codes, background = motion.codes, content.seen.layers.background[:, None]
        x = self._features(content, codes)
        gates = self._planes(self.gates(x), codes)
        frames, cutouts = cut_out(self._deform(x, codes, reference), content.seen, gates)
        frames = self._paint(x, codes, frames, background.mean(-1, True))
        return paste(frames, cutouts, motion.paths)


@MODELS.register_module()
class LayerCompositor(nn.Module):
    """Gives tracked layers to a method that knows nothing of them.

    It learns where to keep the method's frames, and where to put the background in their place
    and slide the layers over it.
    """

    def __init__(
        self, channels: int, size: Sequence[int], layers: int, width: int = 32, patch_size: int = 4
    ) -> None:
        super().__init__()
        require_multiple(size, patch_size)
        self.patch_size, pictures = patch_size, Layers.count_pictures(layers) + 2
        self.network = nn.Sequential(
            conv_block(pictures * channels * patch_size**2, width, 3),
            ResidualBlock(width),
            zeroed(nn.Conv2d(width, (2 + 2 * layers) * patch_size**2, 1)),
        )

    def forward(self, frames: Tensor, seen: Observed, paths: Tensor) -> Tensor:
        assert seen.layers is not None
        inputs = beside(torch.cat([seen.layers.pictures, seen.frames[:, -1]], dim=1), frames)
        erase, gates = over_time(self._logits, inputs).tensor_split([1], dim=2)
        background = seen.layers.background[:, None]
        frames = torch.lerp(frames.float(), background, gate(erase, MASK_GAIN, 0))
        return paste(*cut_out(frames, seen, gates), paths)

    def _logits(self, images: Tensor) -> Tensor:
        logits = self.network(patchify(images, self.patch_size))
        return F.pixel_shuffle(logits.contiguous(), self.patch_size).float()
