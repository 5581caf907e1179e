"""Disentangled predictors whose own networks make use of tracked layers, where there are any."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import beside, codes_of
from mmvidpred.models.building import Shape, build_encoder
from mmvidpred.models.disentangled import DisentangledPredictor
from mmvidpred.models.heads.layered import LayeredGenerator
from mmvidpred.models.parts import Content, Encoder, Generator, Motion
from mmvidpred.structures import Batch, Layers, Observed, check_range, take


class LayeredPredictor(DisentangledPredictor[Content, Motion]):
    """Holds a content encoder and a generator, and makes :class:`Content` and :class:`Motion`.

    With ``model.tracker``, the encoder also sees each layer held still, and the generator slides
    the layers along their paths. A subclass is written the same way with or without one.
    """

    draws_layers = True
    content_encoder: Encoder
    generator: Generator

    def add_content_encoder(self, cfg: dict, frames: int) -> list[Shape]:
        """Build it for so many frames at once, and return the shapes of its features."""
        check_range('content_frames', frames, 1, self.clip.context)
        self.content_frames = frames
        if self.tracked_layers:
            frames += Layers.count_pictures(self.tracked_layers.count)
        channels = frames * self.clip.channels
        self.content_encoder, shapes = build_encoder(cfg, channels, self.clip.size)
        return shapes

    def add_generator(self, cfg: dict, content_shapes: list[Shape], motion_shape: Shape) -> None:
        layers = self.tracked_layers.count if self.tracked_layers else 0
        self.generator = self.build_generator(
            cfg, content_shapes, motion_shape, layers=layers, content_frames=self.content_frames
        )
        if isinstance(self.generator, LayeredGenerator) != bool(layers):
            raise UserError('model.tracker and a LayeredGenerator go together: set both or neither')

    def content_of(self, frames: Tensor, seen: Observed) -> Content:
        """Encode frames that are stacked along the channels, ``B C H W``."""
        if seen.layers:
            frames = torch.cat([seen.layers.pictures, frames], dim=1)
        return Content(self.content_encoder(frames), seen)

    def content_codes(self, frames: Tensor, seen: Observed) -> Tensor:
        """The content code of each of ``B T C H W``."""
        inputs = beside(seen.layers.pictures, frames) if seen.layers else frames
        return codes_of(self.content_encoder, inputs)

    def true_motion(self, codes: Tensor, context: Tensor, future: Tensor) -> Motion:
        """From the true codes of all the ``future`` frames."""
        if self.tracked_layers is None:
            return Motion(codes)
        paths = self.tracked_layers.true_paths(self.tracked_layers.tracker(context), future)
        return Motion(codes, paths[:, context.shape[1] :])

    def true_motion_at(self, codes: Tensor, batch: Batch, times: Tensor) -> Motion:
        """From the true codes of a batch's frames at ``times``."""
        return Motion(codes, None if batch.paths is None else take(batch.paths, times))

    def forecast_motion(self, codes: Tensor, seen: Observed) -> Motion:
        """From the forecast codes of all the future frames."""
        return Motion(codes, self.forecast_paths(seen, codes.shape[1]))

    def forecast_terms(self, forecast: Motion, batch: Batch) -> Losses:
        """What a forecast is trained on, besides the frames that it leads to."""
        return self.path_terms(forecast.paths, batch)

    def decode(self, content: Content, motion: Motion, reference: Tensor) -> Tensor:
        if isinstance(self.generator, LayeredGenerator):
            return self.generator(content, motion, reference)
        return self.generator(content, motion.codes, reference)

    def decode_forecast(
        self, content: Content, pieces: Iterable[Tensor], horizon: int
    ) -> Iterator[Tensor]:
        """Frames from forecast codes, piece by piece."""
        paths, done = self.forecast_paths(content.seen, horizon), 0
        for codes in pieces:
            first, done = done, done + codes.shape[1]
            motion = Motion(codes, None if paths is None else paths[:, first:done])
            yield self.decode(content, motion, content.seen.frames[:, -1])
