"""Splitting a clip into a still background and layers that slide across it."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.hardware import uncompiled
from mmvidpred.registry import MODELS
from mmvidpred.structures import Layers, check_range

# A turn of a share x of the frame's side costs STEADINESS * min(x, SHARPEST_TURN), where a
# perfect match earns 1. The cap lets an object reverse.
STEADINESS, SHARPEST_TURN = 0.64, 3 / 64
LEAST_TRAVEL = 1 / 32  # of the frame; a layer that moves less is taken to stand
NOISE = 0.03


def align(frames: Tensor, path: Tensor) -> Tensor:
    """Undo whole-pixel displacements ``B T 2`` (down, right) of ``B T C H W``; edges wrap."""
    height, width = frames.shape[-2:]
    rows = (torch.arange(height, device=path.device) + path[..., :1]) % height
    columns = (torch.arange(width, device=path.device) + path[..., 1:]) % width
    frames = frames.gather(3, rows[:, :, None, :, None].expand_as(frames))
    return frames.gather(4, columns[:, :, None, None].expand_as(frames))


def common_part(frames: Tensor) -> Tensor:
    """What all of ``B T ...`` share: the value nearest zero, or zero if the signs differ."""
    return frames.amin(1).clamp(min=0) + frames.amax(1).clamp(max=0)


def _typical_colour(frame: Tensor) -> Tensor:
    """The median of each channel of ``B C H W``, as ``B C 1 1``."""
    samples = frame[..., ::4, ::4].flatten(2).sort().values
    return samples[..., samples.shape[-1] // 2, None, None]


def _dilate(maps: Tensor) -> Tensor:
    """The maximum over 5×5 pixels; ``max_pool2d`` is ten times slower on one channel."""
    for axis in (-2, -1, -2, -1):
        maps = torch.maximum(maps, torch.maximum(maps.roll(1, axis), maps.roll(-1, axis)))
    return maps


def _uncover(ground: Tensor, trace: Tensor, path: Tensor) -> Tensor:
    """Remove a slow layer from the background estimate.

    Where it covers a pixel in every frame, its own colour has been taken for the background.
    """
    at_first = align(trace[:, None], -path[:, :1])[:, 0]
    hidden = common_part(torch.stack([trace, at_first], 1)).abs()
    travelled = path[:, 0].abs().amax(1) > max(ground.shape[-2:]) * LEAST_TRAVEL
    fade = 4 * (_dilate(hidden) - NOISE).relu() * travelled[:, None, None, None]
    return ground - ground.clamp(-fade, fade)


@MODELS.register_module()
class LayerTracker(nn.Module):
    """Finds layers by correlation. It has no weights, and knows nothing of how things move on.

    Args:
        layers: How many moving things to look for, the strongest first.
        max_speed: As a share of the frame's longer side, per frame.
    """

    def __init__(self, layers: int = 1, max_speed: float = 0.09) -> None:
        super().__init__()
        check_range('layers', layers, 1, 16)
        self.layers, self.max_speed = layers, max_speed

    @uncompiled
    @torch.no_grad()
    def forward(self, context: Tensor) -> Layers:
        # Of the values that a pixel passes through, the most typical is taken for the ground.
        typical = _typical_colour(context[:, -1])
        ground = common_part(context - typical[:, None])
        moving = context - (typical + ground)[:, None]
        unexplained, found = moving, {}
        drawn: dict[int, Tensor] = {}
        # A second round follows each layer again, with all the others taken out.
        for layer in list(range(self.layers)) * min(2, self.layers):
            own = unexplained + drawn[layer] if layer in drawn else unexplained
            path = self._follow(own[:, -1:], own[:, :-1].flip(1))[:, 0].flip(1)
            path = F.pad(path, (0, 0, 0, 1))
            held = align(moving, path)
            foreground = common_part(held)
            found[layer] = own[:, -1], foreground, held.mean(1), path
            if self.layers > 1:
                drawn[layer] = align(foreground[:, None].expand_as(moving), -path)
                unexplained = own - drawn[layer]
        templates, foregrounds, traces, paths = (
            torch.stack(each, 1) for each in zip(*found.values(), strict=True)
        )
        for trace, path in zip(traces.unbind(1), paths.unbind(1), strict=True):
            ground = _uncover(ground, trace, path)
        aligned_means = torch.stack([align(context, path).mean(1) for path in paths.unbind(1)], 1)
        paths = paths.transpose(1, 2) / paths.new_tensor(context.shape[-2:])
        return Layers(
            typical + ground, context.mean(1), foregrounds, aligned_means, templates, paths
        )

    @uncompiled
    @torch.no_grad()
    def onwards(self, layers: Layers, future: Tensor) -> Tensor:
        """The paths ``B T K 2`` that layers take through the frames after their context."""
        paths = self._follow(layers.templates, future - layers.background[:, None]).transpose(1, 2)
        return paths / paths.new_tensor(future.shape[-2:])

    def _follow(self, templates: Tensor, frames: Tensor) -> Tensor:
        """Pixels ``B K T 2`` by which ``B K C H W`` have moved in ``B T C H W``, nearest first."""
        height, width = size = frames.shape[-2:]
        mirrored = templates.flip(-2, -1).roll((1, 1), (-2, -1))
        energy = templates.square().sum((2, 3, 4), keepdim=True) + 1e-3
        filters = torch.fft.rfft2((mirrored / energy)[:, :, None])
        spectra = torch.fft.rfft2(frames[:, None]) * filters
        matches = torch.fft.irfft2(spectra, size).sum(3).flatten(0, 1).flatten(2)  # (B K) T (H W)

        reach = max(1, round(self.max_speed * max(size)))
        steps = torch.arange(-reach, reach + 1, device=frames.device)
        place = step = steps.new_zeros(matches.shape[0], 2)
        path: list[Tensor] = []
        for match in matches.unbind(1):
            rows, columns = (place[..., None] + steps).unbind(1)
            nearby = (rows % height * width)[:, :, None] + (columns % width)[:, None]
            turns = ((steps - step[..., None]).abs() / max(size)).clamp(max=SHARPEST_TURN)
            costs = (turns[:, 0, :, None] + turns[:, 1, None]).flatten(1)
            steadiness = STEADINESS if path else STEADINESS / 100  # at first only to break ties
            best = (match.gather(1, nearby.flatten(1)) - steadiness * costs).argmax(1)
            step = torch.stack([best // len(steps), best % len(steps)], 1) - reach
            place = place + step
            path.append(place)
        return torch.stack(path, 1).unflatten(0, templates.shape[:2])
