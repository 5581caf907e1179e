"""The generator of the recommended recipes: a picture that deforms, and layers that slide on it."""

from collections.abc import Sequence
from math import pi, sqrt
from typing import Any

import torch
from torch import Tensor, nn

from mmvidpred.models.blocks import zeroed
from mmvidpred.models.building import Shape
from mmvidpred.models.heads.generators import MASK_GAIN, WarpingGenerator, gate
from mmvidpred.registry import MODELS

LOOK_GAIN = 4
CORE_GAIN, OPACITY_BIAS = 24, -4  # at first a layer is opaque where its core stands out


def _shift_matrices(distance: Tensor, spread: Tensor, side: int) -> Tensor:
    """``... side side``: entry (i, j) is the chance that pixel j moves to i."""
    moves = torch.arange(side, -side - 1, -1, device=distance.device)
    distance, spread = side * distance[..., None], side * spread[..., None]
    density = (-0.5 * ((moves - distance) / spread).square().clamp(max=40)).exp()
    # Its sum over all whole numbers is at least this, which counts what leaves the frame.
    whole = sqrt(2 * pi) * spread * (1 - 2 * (-2 * (pi * spread).square().clamp(max=10)).exp())
    chances = density / density.sum(-1, True).maximum(whole)
    if torch.is_autocast_enabled(distance.device.type):  # while they are few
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


@MODELS.register_module()
class LayeredGenerator(WarpingGenerator):
    """Cuts each tracked layer out of the reference frame, and slides it along its path.

    A layer keeps its detail however far it goes, and blurs only as much as its path is
    unsure. The hole that it leaves shows the background as the tracker estimated it. The
    rest of the picture deforms as in :class:`WarpingGenerator`.

    The content begins with ``Layers.stills``, and the motion ends in the layers' paths.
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
        self.layer_count = layers
        self.gates = zeroed(nn.Conv2d(content_shapes[0][0], (1 + 2 * layers) * self.fold**2, 1))

    def forward(self, content: Sequence[Tensor], motion: Tensor, reference: Tensor) -> Tensor:
        stills, *content = content
        background, mean, *of_layers = stills.unflatten(1, (-1, 1, reference.shape[1])).unbind(1)
        motion, paths = motion.tensor_split([motion.shape[2] - 4 * self.layer_count], dim=2)
        paths = paths[..., 0, 0].unflatten(2, (self.layer_count, 4))
        x = self._features(content, motion)
        linger, *gates = self._planes(self.gates(x), motion).split(1, dim=2)

        frames, cut = self._deform(x, motion, reference), []
        frames = torch.lerp(frames, mean, gate(linger, MASK_GAIN, -2))
        for k in range(self.layer_count):
            core, look = of_layers[k] - 0.5, of_layers[self.layer_count + k]
            cue = CORE_GAIN * core.abs().amax(2, True) + OPACITY_BIAS
            opacity = gate(gates[2 * k], MASK_GAIN, cue)
            colour = torch.lerp(reference[:, None], look, gate(gates[2 * k + 1], LOOK_GAIN, -1))
            cut.append(torch.cat([opacity, opacity * colour], dim=2))
            frames = torch.lerp(frames, background, opacity)
        frames = self._paint(x, motion, frames, background.mean(-1, True))
        for layer, path in zip(cut, paths.unbind(2), strict=True):
            opacity, colour = slide(layer, path).float().tensor_split([1], dim=2)
            frames = torch.addcmul(frames + colour, frames, opacity, value=-1)
        return frames
