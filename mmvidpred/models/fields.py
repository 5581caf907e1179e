"""Between a physical field's own units and the frames that a method works on."""

from collections.abc import Sequence
from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor

from mmvidpred.structures import MIN_SIDE, Batch

MEAN_LEVEL, DEVIATIONS = 0.5, 4  # so a field's values lie about where a picture's do


class FieldScaling:
    """Standardises each channel, fills the gaps, and pads to sides that the method takes.

    Args:
        multiple: The method needs sides that are multiples of this.
        mean, std: Of each channel in the training data. The runner measures them.

    Attributes:
        size: Of the training data's frames, before padding.
    """

    size: tuple[int, int]

    def __init__(
        self, multiple: int = 1, mean: Sequence[float] = (0,), std: Sequence[float] = (1,)
    ) -> None:
        self.multiple, self.mean, self.std = multiple, mean, std

    def padded(self, size: Sequence[int]) -> tuple[int, int]:
        least = max(MIN_SIDE, 2 * self.multiple)
        height, width = (-(-max(side, least) // self.multiple) * self.multiple for side in size)
        return height, width

    def _moments(self, values: Tensor) -> tuple[Tensor, Tensor]:
        mean, std = values.new_tensor([self.mean, self.std])[..., None, None]
        return mean, std * DEVIATIONS

    def _padding(self, values: Tensor) -> tuple[int, ...]:
        height, width = self.padded(values.shape[-2:])
        return 0, width - values.shape[-1], 0, height - values.shape[-2]

    def encode(self, values: Tensor, seen: int) -> Tensor:
        """Frames from ``B T C H W``, of which the first ``seen`` learn nothing from later ones.

        A gap gets the cell's last value; before any, its first; and with none, the mean.
        """
        mean, scale = self._moments(values)
        frames = list(((values - mean) / scale + MEAN_LEVEL).float().unbind(1))
        held = torch.full_like(frames[0], MEAN_LEVEL)
        for frame in reversed(frames[:seen]):
            held = held.where(frame.isnan(), frame)
        for time, frame in enumerate(frames):
            held = frames[time] = held.where(frame.isnan(), frame)
        padded = [F.pad(frame, self._padding(values), 'replicate') for frame in frames]
        return torch.stack(padded, dim=1)

    def decode(self, frames: Tensor, context: Tensor) -> Tensor:
        """In the context's units and size; NaN only where none of its frames has data."""
        mean, scale = self._moments(context)
        cropped = frames[..., : context.shape[-2], : context.shape[-1]].to(context.dtype)
        values = (cropped - MEAN_LEVEL) * scale + mean
        return values.masked_fill(context.isnan().all(dim=1, keepdim=True), torch.nan)

    def encode_batch(self, batch: Batch) -> Batch:
        values, seen = batch.frames, batch.context.shape[1]
        context, future = self.encode(values, seen).tensor_split([seen], dim=1)
        missing = values.isnan() | batch.context.isnan().all(dim=1, keepdim=True)
        missing = F.pad(missing, self._padding(values), value=True)
        return replace(batch, context=context, future=future, missing=missing)
