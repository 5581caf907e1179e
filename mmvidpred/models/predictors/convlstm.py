"""ConvLSTM (Shi et al., 2015), in the form that OpenSTL benchmarks."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from mmvidpred.models.backbones.conv_lstm import ConvLSTMStack
from mmvidpred.models.base import BasePredictor, Losses
from mmvidpred.models.blocks import (
    fold_patches,
    over_time,
    require_multiple,
    unfold_patches,
    zeroed,
)
from mmvidpred.models.building import build_part
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


@MODELS.register_module()
class ConvLSTM(BasePredictor):
    """Predicts each next frame from patches of the last, and feeds it back.

    Args:
        fold: Side of the patches that are folded into channels.
        residual: Predict the change from the frame before; not as published.

    Attributes:
        teacher_forcing: In training, the chance that a step is fed the true frame. A
            ``ScheduledValueHook`` sets it.
    """

    terms = ('pixel',)

    def __init__(
        self,
        pixel_loss: dict,
        widths: Sequence[int] = (128, 128, 128, 128),
        kernel: int = 5,
        fold: int = 4,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        require_multiple(self.clip.size, fold)
        self.fold, self.residual, self.teacher_forcing = fold, residual, 0.0
        patch = self.clip.channels * fold**2
        self.cells = ConvLSTMStack(patch, widths, kernel, bias=False)
        self.out = nn.Conv2d(widths[-1], patch, 1, bias=False)
        if residual:
            zeroed(self.out)
        self.pixel_loss = build_part(pixel_loss)

    def _unroll(self, frames: Tensor, steps: int, forced: Tensor | None = None) -> Tensor:
        """Predict frames 1…steps. Past the context, ``forced`` marks where to read ``frames``."""
        given = over_time(lambda x: fold_patches(x, self.fold), frames).unbind(1)
        state, predicted = None, []
        for time in range(steps):
            if time < self.clip.context:
                x = given[time]
            elif forced is not None:
                x = torch.where(forced[:, time, None, None, None], given[time], x)
            hidden, state = self.cells(x, state)
            # Patches span -1…1; an output of zero is a black frame, as published.
            x = 2 * self.out(hidden).float() + (x if self.residual else -1)
            predicted.append(x)
        return unfold_patches(torch.stack(predicted, dim=1), self.fold)

    def extrapolate(self, context: Tensor, horizon: int) -> Tensor:
        return self._unroll(context, context.shape[1] + horizon - 1)[:, -horizon:]

    def loss_main(self, batch: Batch) -> Losses:
        """The error of every next frame, those of the context included."""
        frames = batch.frames
        steps = frames.shape[1] - 1
        forced = batch.random(steps, stream=0) < self.teacher_forcing
        return dict(pixel=self.pixel_loss(self._unroll(frames, steps, forced), frames[:, 1:]))
