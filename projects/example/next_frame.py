"""A whole method in one file: predict the change to the last frame, and repeat."""

from typing import Any

import torch
from torch import Tensor, nn

from mmvidpred.models import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


@MODELS.register_module()
class NextFrame(BasePredictor):
    terms = ('pixel',)

    def __init__(self, width: int, **clip_args: Any) -> None:
        super().__init__(**clip_args)
        self.network = nn.Sequential(
            nn.Conv2d(2 * self.clip.channels, width, 8, stride=4, padding=2),
            nn.ReLU(),
            nn.ConvTranspose2d(width, self.clip.channels, 8, stride=4, padding=2),
        )

    def extrapolate(self, context: Tensor, horizon: int) -> Tensor:
        frames = list(context.unbind(1))  # each B C H W
        for _ in range(horizon):
            frames.append(frames[-1] + self.network(torch.cat(frames[-2:], dim=1)))
        return torch.stack(frames[-horizon:], dim=1)

    def loss_main(self, batch: Batch) -> dict[str, Tensor]:
        predicted = self.extrapolate(batch.context, batch.future.shape[1])
        return dict(pixel=nn.functional.mse_loss(predicted, batch.future))
