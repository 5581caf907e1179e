"""`anyvideo`, our own method: one model for video of any size."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mmvidpred.io.pixels import to_tensor
from mmvidpred.models.backbones.cell_motion import CellForecaster, CellMotion
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import over_time, repeated
from mmvidpred.models.building import build_part
from mmvidpred.models.camera import CameraForecaster, fit_camera
from mmvidpred.models.flow.coarse import CoarseFlow, grid_size, shrink
from mmvidpred.models.heads.renderer import FlowRenderer
from mmvidpred.models.history import Evidence, History, to_cells
from mmvidpred.models.parts import Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, take

SLOWING = 0.85  # of each step beyond those that were learned, against the one before
SHORT_CONTEXTS = 0.1  # their share in training
LENGTH_STREAM, STEP_STREAM = 16, 17


@MODELS.register_module()
class AnyVideo(BasePredictor):
    """Forecasts motion on a grid of cells, and moves the last frame's own pixels by it.

    Like SEE-Net it keeps motion apart from content and learns it from optical flow. Like MSnet it
    draws each future frame straight from the last one seen, so that no blur builds up.

    It takes frames of any size, grey or colour, and from two to ``context`` of them.

    Args:
        steps: How many steps ahead it learns. Later ones repeat the last, slowing down.
        contrast_loss: Keeps frames sharp, which ``pixel_loss`` alone would not.
        perceptual_loss: Does so better, at a cost; only the objective ``perceptual`` has it.
        frames_per_clip: How many of a clip's future frames a training step draws.
    """

    terms = ('pixel', 'structure', 'contrast', 'perceptual', 'camera')
    training_options = ('size', 'channels', 'frames_per_clip')
    any_size = True

    def __init__(
        self,
        flow: dict,
        camera: dict,
        forecaster: dict,
        renderer: dict,
        pixel_loss: dict,
        structure_loss: dict,
        contrast_loss: dict,
        perceptual_loss: dict,
        steps: int = 5,
        frames_per_clip: int = 2,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.steps, self.frames_per_clip = steps, frames_per_clip
        shapes = dict(flows=self.clip.context - 1, horizon=steps)
        self.flow: CoarseFlow = build_part(flow)
        self.camera: CameraForecaster = build_part(camera, **shapes)
        shapes['summary'] = self.camera.summary_width
        self.forecaster: CellForecaster = build_part(forecaster, **shapes)
        self.renderer: FlowRenderer = build_part(
            renderer, features=self.forecaster.features, **shapes
        )
        self.pixel_loss: Distance = build_part(pixel_loss)
        self.structure_loss: Distance = build_part(structure_loss)
        self.contrast_loss: Distance = build_part(contrast_loss)
        self.perceptual_loss: Distance = build_part(perceptual_loss)

    def init_weights(self) -> None:
        """Keep the parts' own initial weights."""

    def remember(self, context: Tensor, flow: Tensor | None = None) -> History:
        """All that a prediction needs of ``B T C H W``."""
        flow = self.flow(context) if flow is None else flow
        pictures = over_time(lambda frames: shrink(frames, flow.shape[-2:]), context)
        history = History.standing(context[:, 0], pictures[:, 0], self.clip.context)
        for time in range(1, context.shape[1]):
            history = history.followed_by(context[:, time], pictures[:, time], flow[:, time - 1])
        return history

    def see(
        self, memory: tuple[np.ndarray, History] | None, frame: np.ndarray
    ) -> tuple[np.ndarray, History]:
        last = to_tensor(frame[None]).to(self.data_preprocessor.device)
        grey, picture = self.flow.picture(frame), shrink(last, grid_size(frame.shape[:2]))
        if memory is None:
            return grey, History.standing(last, picture, self.clip.context)
        earlier, history = memory
        flow = self.flow.between([earlier, grey]).to(last.device)
        return grey, history.followed_by(last, picture, flow)

    def predict_after(self, memory: tuple[np.ndarray, History], horizon: int) -> Iterator[Tensor]:
        history = memory[1]
        return self._each_at_precision(self.frames_after(history, horizon), history.last.device)

    def _forecast(self, history: History) -> CellMotion:
        evidence = Evidence.of(history)
        return self.forecaster(evidence, *self.camera(evidence.camera, evidence.trust))

    def _steps_taken(self, ahead: Tensor) -> Tensor:
        """``B steps``: how often each learned step is taken, to get ``B`` frames ahead."""
        index = torch.arange(self.steps, device=ahead.device)
        beyond = SLOWING * (1 - SLOWING ** (ahead - self.steps).clamp(min=0)) / (1 - SLOWING)
        return (index < ahead[:, None]) + (index == self.steps - 1) * beyond[:, None]

    def _draw(self, last: Tensor, motion: CellMotion, ahead: Tensor) -> Tensor:
        """The frames that lie ``B T`` steps ahead."""
        steps, motion = self._steps_taken(ahead.flatten()), motion.repeated(ahead.shape[1])
        displacements = self.forecaster.displace(motion, steps)
        frames = self.renderer(repeated(last, ahead.shape[1]), motion, displacements, steps)
        return frames.unflatten(0, ahead.shape)

    def frames_after(self, history: History, horizon: int) -> Iterator[Tensor]:
        """The future frames, one at a time; a graph is smaller if it draws them all at once."""
        motion, last = self._forecast(history), history.last
        ahead = torch.arange(1.0, horizon + 1, device=last.device).expand(last.shape[0], -1)
        for piece in ahead.split(horizon if torch.compiler.is_exporting() else 1, dim=1):
            yield self._draw(last, motion, piece)

    def extrapolate_in_pieces(
        self, context: Tensor, horizon: int, flow: Tensor | None = None
    ) -> Iterator[Tensor]:
        return self.frames_after(self.remember(context, flow), horizon)

    def loss_main(self, batch: Batch) -> Losses:
        return self._errors(batch)[0]

    def loss_perceptual(self, batch: Batch) -> Losses:
        """The main terms, and the perceptual one on one frame of each clip."""
        terms, frames, truth = self._errors(batch)
        return dict(terms, perceptual=self.perceptual_loss(frames[:, :1], truth[:, :1]))

    def _errors(self, batch: Batch) -> tuple[Losses, Tensor, Tensor]:
        """Of the frames and the camera's path, with the drawn frames and the true ones."""
        flow = self.flow(batch.frames) if batch.flow is None else batch.flow
        seen, horizon = self.clip.context - 1, batch.future.shape[1]
        is_short, length = batch.random(2, LENGTH_STREAM).unbind(1)
        flows = torch.where(is_short < SHORT_CONTEXTS, 1 + (length.square() * seen).long(), seen)
        history = self.remember(batch.context, flow[:, :seen]).keeping(flows)
        motion = self._forecast(history)

        times = batch.choose(self.frames_per_clip, horizon, STEP_STREAM)
        frames = self._draw(history.last, motion, 1.0 + times)
        truth = take(batch.future, times)
        true_camera = _true_camera(batch.future, flow[:, seen:])
        learned = min(horizon, self.steps)
        drift = (motion.camera[:, :learned] - true_camera[:, :learned]).cumsum(dim=1)
        terms = dict(
            pixel=self.pixel_loss(frames, truth),
            structure=self.structure_loss(frames, truth),
            contrast=self.contrast_loss(frames, truth),
            # The logarithm favours the likeliest motion over the mean of several.
            camera=(drift.square().sum(dim=(2, 3)) / 0.1**2).log1p().mean() / 2,
        )
        return terms, frames, truth


def _true_camera(future: Tensor, flow: Tensor) -> Tensor:
    """Its velocities, from the flow that leads back from each future frame."""
    colours = to_cells(over_time(lambda frames: shrink(frames, flow.shape[-2:]), future))
    return fit_camera(-flow, colours)
