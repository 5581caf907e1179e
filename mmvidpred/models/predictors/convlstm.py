"""ConvLSTM (Shi et al., 2015), in the form that OpenSTL benchmarks."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

import torch
from torch import Tensor, nn

from mmvidpred.models.backbones.conv_lstm import ConvLSTMStack
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import (
    over_time,
    patchify,
    require_multiple,
    unpatchify,
    zeroed,
)
from mmvidpred.models.building import build_part
from mmvidpred.models.forecasting import stack_in_pieces
from mmvidpred.models.parts import Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


@MODELS.register_module()
class ConvLSTM(BasePredictor):
    """Predicts each next frame from patches of the last, and feeds it back.

    Args:
        patch_size: Side of the patches whose pixels become channels.
        residual: Predict the change from the frame before; not as published.

    Attributes:
        teacher_forcing: In training, the chance that a step is fed the true frame. A
            ``ScheduledValueHook`` sets it.
    """

    terms = ('pixel',)
    convolutional = True

    def __init__(
        self,
        pixel_loss: dict,
        widths: Sequence[int] = (128, 128, 128, 128),
        kernel: int = 5,
        patch_size: int = 4,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        require_multiple(self.clip.size, patch_size)
        self.patch_size, self.residual, self.teacher_forcing = patch_size, residual, 0.0
        patch = self.clip.channels * patch_size**2
        self.cells = ConvLSTMStack(patch, widths, kernel, bias=False)
        self.out = nn.Conv2d(widths[-1], patch, 1, bias=False)
        if residual:
            zeroed(self.out)
        self.pixel_loss: Distance = build_part(pixel_loss)

    def _unroll(self, frames: Tensor, forced: Tensor | None = None) -> Iterator[Tensor]:
        """Patches of frames 1, 2, …; ``forced`` marks those past the context that are given."""
        given = over_time(lambda x: patchify(x, self.patch_size), frames).unbind(1)
        state = None
        for time in count():
            if time < self.clip.context:
                x = given[time]
            elif forced is not None:
                x = torch.where(forced[:, time, None, None, None], given[time], x)
            hidden, state = self.cells(x, state)
            # Patches span -1…1; an output of zero is a black frame, as published.
            x = 2 * self.out(hidden).float() + (x if self.residual else -1)
            yield x

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        future = islice(self._unroll(context), context.shape[1] - 1, None)
        for patches in stack_in_pieces(future, horizon, self.piece_length(context)):
            yield unpatchify(patches, self.patch_size)

    def loss_main(self, batch: Batch) -> Losses:
        """The error of every next frame, those of the context included."""
        frames = batch.frames
        steps = frames.shape[1] - 1
        forced = batch.random(steps, stream=0) < self.teacher_forcing
        (patches,) = stack_in_pieces(self._unroll(frames, forced), steps, steps)
        predicted = unpatchify(patches, self.patch_size)
        return dict(pixel=self.pixel_loss(predicted, batch.truth(predicted)))
