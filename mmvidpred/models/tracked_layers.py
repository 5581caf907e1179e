"""Tracked layers: our addition, which ``model.tracker`` gives to any predictor."""

from dataclasses import dataclass

import torch
from torch import Tensor

from mmvidpred.models.parts import Distance, PathForecaster, Tracker
from mmvidpred.structures import Layers

LEAST_DEVIATION = 0.25  # pixels; tracked positions are whole numbers


@dataclass(frozen=True)
class TrackedLayers:
    """Finds what moves in a context, and where it goes. Paths are ``B T K 4``."""

    tracker: Tracker
    forecast: PathForecaster
    path_loss: Distance

    @property
    def count(self) -> int:
        return self.tracker.layers

    def true_paths(self, layers: Layers, future: Tensor) -> Tensor:
        """Through context and future, in the form of a forecast that is sure."""
        paths = torch.cat([layers.paths, self.tracker.onwards(layers, future)], dim=1)
        deviation = LEAST_DEVIATION / paths.new_tensor(future.shape[-2:])
        return torch.cat([paths, deviation.expand_as(paths)], dim=-1)

    def error(self, forecast: Tensor, true_paths: Tensor) -> Tensor:
        return self.path_loss(forecast, true_paths[:, -forecast.shape[1] :, :, :2])
