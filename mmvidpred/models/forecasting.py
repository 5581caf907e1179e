"""Forecasting a step at a time, so that memory does not grow with the horizon."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor, nn

from mmvidpred.models.parts import Forecaster


def stack_in_pieces(steps: Iterator[Tensor], count: int, length: int) -> Iterator[Tensor]:
    """Stack the next ``count`` of ``B ...`` into pieces ``B length ...``."""
    for done in range(0, count, length):
        yield torch.stack(list(islice(steps, min(length, count - done))), dim=1)


class StepwiseForecaster(nn.Module):
    """A forecaster that can go on for as long as it is asked to."""

    @abstractmethod
    def steps(self, codes: Tensor) -> Iterator[Tensor]:
        """The codes ``B ...`` that follow ``B T ...``, without end."""

    def forward(self, codes: Tensor, horizon: int) -> Tensor:
        steps = self.steps(codes)
        return torch.stack([next(steps) for _ in range(horizon)], dim=1)


def forecast_in_pieces(
    forecaster: Forecaster, codes: Tensor, horizon: int, length: int
) -> Iterator[Tensor]:
    if isinstance(forecaster, StepwiseForecaster):
        return stack_in_pieces(forecaster.steps(codes), horizon, length)
    return iter(forecaster(codes, horizon).split(length, dim=1))
