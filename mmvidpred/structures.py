"""What passes between datasets, models and metrics."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from mmengine.structures import BaseDataElement
from torch import Tensor

from mmvidpred.errors import UserError

MIN_SIDE, MAX_SIDE = 16, 8192
MAX_HORIZON = 2000


@dataclass(frozen=True)
class ClipSpec:
    """The clips that a model is made for, or that a dataset cuts.

    Attributes:
        context: Frames observed.
        horizon: Frames predicted.
        size: Height and width.
        channels: 1 for grey, 3 for RGB; any number for a physical field.
        stride: Source frames from one clip frame to the next.
    """

    context: int
    horizon: int
    size: tuple[int, int]
    channels: int
    stride: int = 1

    @classmethod
    def of(
        cls,
        context: int,
        horizon: int,
        size: int | Sequence[int],
        channels: int,
        stride: int = 1,
        is_field: bool = False,
    ) -> ClipSpec:
        """Check config values; a single ``size`` means square frames."""
        height, width = size if isinstance(size, Sequence) else (size, size)
        check_range('context', context, 2, MAX_HORIZON)
        check_range('horizon', horizon, 1, MAX_HORIZON)
        check_range('stride', stride, 1, MAX_HORIZON)
        for side in (height, width):
            check_range('size', side, *((1, 2**20) if is_field else (MIN_SIDE, MAX_SIDE)))
        if is_field:
            check_range('channels', channels, 1, 2**20)
        elif channels not in (1, 3):
            raise UserError(f'channels must be 1 (grey) or 3 (RGB), not {channels}')
        return cls(context, horizon, (height, width), channels, stride)

    @property
    def length(self) -> int:
        return self.context + self.horizon


def check_range(name: str, value: int, low: int, high: int) -> None:
    """Raise unless ``value`` is a whole number from ``low`` to ``high``."""
    if not hasattr(value, '__index__') or not low <= value <= high:
        raise UserError(f'{name} must be a whole number from {low} to {high}, not {value}')


class VideoSample(BaseDataElement):
    """One prediction: ``context``, ``pred_future`` and, if known, ``gt_future``.

    Each is ``T C H W`` in 0–1; or, if it ``is_field``, in its own units with NaN for no data.
    """


@dataclass
class Layers:
    """A context, split into a background and K layers that move.

    Attributes:
        background: ``B C H W``, without what moves.
        mean: ``B C H W``, of the context's frames.
        foregrounds: ``B K C H W``; how a layer differs from the background in every frame alike.
        aligned_means: ``B K C H W``; the mean frame for a camera that follows the layer.
        templates: ``B K C H W``; what to search for in other frames.
        paths: ``B T K 2``; displacements from the last frame (down, right), as shares of it.
    """

    background: Tensor
    mean: Tensor
    foregrounds: Tensor
    aligned_means: Tensor
    templates: Tensor
    paths: Tensor

    @property
    def pictures(self) -> Tensor:
        """Those that show content and no path, in about 0–1, stacked along the channels."""
        of_layers = (self.foregrounds + 0.5).flatten(1, 2), self.aligned_means.flatten(1, 2)
        return torch.cat([self.background, self.mean, *of_layers], dim=1)

    @staticmethod
    def count_pictures(layers: int) -> int:
        return 2 + 2 * layers


@dataclass
class Observed:
    """All that a prediction may use: the context ``B T C H W``, and any layers tracked in it."""

    frames: Tensor
    layers: Layers | None = None


@dataclass
class Batch:
    """Clips as the objectives see them.

    Attributes:
        context: ``B T C H W`` in 0–1.
        future: The frames that follow, likewise.
        video_ids: ``B``; equal where two clips come from one video.
        seeds: ``B``; the source of :meth:`random`.
        flow: ``B T-1 2 H W`` in pixels (dx, dy), over context and future together.
        labels: Name to ``B`` class indices, where the data has them.
        layers: Of the context, where the model tracks any.
        paths: ``B T K 4`` of those layers, over context and future together.
        missing: Like ``frames``; where a physical field has no data, and so was filled in.
    """

    context: Tensor
    future: Tensor
    video_ids: Tensor
    seeds: Tensor
    flow: Tensor | None = None
    labels: dict[str, Tensor] = field(default_factory=dict)
    layers: Layers | None = None
    paths: Tensor | None = None
    missing: Tensor | None = None

    @property
    def seen(self) -> Observed:
        return Observed(self.context, self.layers)

    @property
    def frames(self) -> Tensor:
        return torch.cat([self.context, self.future], dim=1)

    def truth(self, drawn: Tensor, times: Tensor | None = None) -> Tensor:
        """What a loss compares ``drawn`` with: the frames at ``B K`` times, or else the last ones.

        Where data is missing it is ``drawn`` itself, which gives no error and no gradient.
        """

        def chosen(frames: Tensor) -> Tensor:
            return frames[:, -drawn.shape[1] :] if times is None else take(frames, times)

        is_future = times is None and drawn.shape[1] <= self.future.shape[1]
        frames = chosen(self.future if is_future else self.frames)
        return (
            frames if self.missing is None else drawn.detach().where(chosen(self.missing), frames)
        )

    def random(self, count: int, stream: int) -> Tensor:
        """Draw ``B count`` uniform numbers in [0, 1); each ``stream`` is independent.

        A clip's numbers depend on its own seed alone. So the updates of one iteration
        agree on them, and it makes no difference how a batch is split across ranks.
        """
        counter = torch.arange(count, device=self.seeds.device) + (stream << 16)
        state = self.seeds[:, None]
        for salt in (0, counter, 0, 0):
            state = (state + salt) & 0xFFFFFFFF
            state = ((state ^ (state >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
        return (state >> 8).float() / (1 << 24)

    def choose(self, count: int, among: int, stream: int) -> Tensor:
        """Draw ``B count`` indices below ``among``, distinct within a clip."""
        return self.random(among, stream).argsort(dim=1)[:, :count]


class _Indexable(Protocol):
    def __getitem__(self, index: Any, /) -> Any: ...


def take[Sequences: _Indexable](sequences: Sequences, times: Tensor) -> Sequences:
    """Pick ``B K`` time indices from ``B T ...``, giving ``B K ...``."""
    return sequences[torch.arange(len(times), device=times.device)[:, None], times]
