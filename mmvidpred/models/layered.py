"""What MSnet and SEE-Net share in order to use tracked layers."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.backbones.paths import LEAST_SPREAD
from mmvidpred.models.base import DisentangledPredictor, Features, Losses
from mmvidpred.models.blocks import beside, codes_of
from mmvidpred.models.building import Shape
from mmvidpred.structures import Batch, Layers


class LayeredPredictor(DisentangledPredictor):
    """With a tracker, the content encoder also sees each layer held still, and each motion
    code gains that step of the layers' paths, as planes of one value.

    Without one, as in the papers, the methods below pass their inputs through.

    Args:
        tracker: Splits the context into layers. It needs the other two, and a generator
            with a ``layer_count``.
        path_lstm: Forecasts their paths.
        path_loss: Compares a forecast path with the tracked one.
    """

    content_encoder: Any

    def __init__(
        self,
        tracker: dict | None = None,
        path_lstm: dict | None = None,
        path_loss: dict | None = None,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        if tracker and not (path_lstm and path_loss):
            raise UserError('model.tracker needs model.path_lstm and model.path_loss')
        self.tracker = self.optional_part('tracker', tracker)
        self.path_lstm = self.optional_part('path_lstm', tracker and path_lstm)
        self.path_loss = self.optional_part('path_loss', tracker and path_loss)
        self.still_channels = self.tracker.stills * self.clip.channels if tracker else 0

    def _layered_generator(
        self, cfg: dict, content_shapes: list[Shape], motion_shape: Shape
    ) -> Any:
        layers = self.tracker.layers if self.tracker else 0
        generator = self.build_generator(cfg, content_shapes, motion_shape, layers=layers)
        if hasattr(generator, 'layer_count') != bool(layers):
            raise UserError('model.tracker and a LayeredGenerator go together: set both or neither')
        return generator

    def track(self, context: Tensor) -> Layers | None:
        return None if self.tracker is None else self.tracker(context)

    def prepare(self, batch: Batch) -> Batch:
        layers = self.track(batch.context)
        return replace(batch, layers=layers, paths=self._tracked_paths(layers, batch.future))

    def _content(self, frames: Tensor, layers: Layers | None) -> Features:
        """The content features of ``B C H W``."""
        if layers is None:
            return self.content_encoder(frames)
        stills = layers.stills
        return (stills, *self.content_encoder(torch.cat([stills, frames], dim=1)))

    def _content_codes(self, frames: Tensor, layers: Layers | None) -> Tensor:
        """The content code of each of ``B T C H W``."""
        return codes_of(self.content_encoder, beside(layers.stills, frames) if layers else frames)

    def _tracked_paths(self, layers: Layers | None, future: Tensor) -> Tensor | None:
        """The true paths through context and future, in the form of a forecast."""
        if layers is None:
            return None
        paths = torch.cat([layers.paths, self.tracker.onwards(layers, future)], dim=1)
        spread = LEAST_SPREAD / paths.new_tensor(self.clip.size)
        return torch.cat([paths, spread.expand_as(paths)], dim=-1)

    def _forecast_paths(self, layers: Layers | None, horizon: int) -> Tensor | None:
        return None if layers is None else self.path_lstm(layers, horizon)

    def _with_paths(self, codes: Tensor, paths: Tensor | None) -> Tensor:
        """Join the last steps of ``B T K 4`` to codes ``B T M h w``."""
        if paths is None:
            return codes
        planes = paths[:, -codes.shape[1] :].flatten(2)[..., None, None]
        return torch.cat([codes, planes.expand(-1, -1, -1, *codes.shape[-2:])], dim=2)

    def _path_terms(self, batch: Batch, predicted: Tensor | None) -> Losses:
        if predicted is None or batch.paths is None:
            return {}
        return dict(path=self.path_loss(predicted, batch.paths[:, -predicted.shape[1] :, :, :2]))

    def loss_path(self, batch: Batch) -> Losses:
        """The error of the layers' forecast paths; not in the papers."""
        return self._path_terms(batch, self._forecast_paths(batch.layers, batch.future.shape[1]))
