"""SEE-Net: Wang et al., *Order Matters*, BMVC 2019."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.base import Features, Losses
from mmvidpred.models.blocks import codes_of, over_time
from mmvidpred.models.building import build_encoder, build_part
from mmvidpred.models.layered import LayeredPredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, take

PAIRS, ORDER, TARGETS = range(3)  # streams of random numbers
SUM_SCALE = 0.25


@MODELS.register_module()
class SEENet(LayeredPredictor):
    """Content from the last frame, motion from optical flow, and a critic of its order.

    Args:
        flow: The estimator of m.
        content_encoder, content_decoder: Ec and Gc.
        motion_encoder, motion_decoder: Em and Gm.
        lstm: Forecasts motion codes.
        generator: G.
        shuffle_critic, frame_critic: SD and D; None switches one off.
        flow_scale: Pixels of flow that span half the networks' input range.
        accumulate: Also show G the sum of the codes so far. One code says only how things
            move next, but G must know how far they have come.
        targets: Frames, or pairs of them, that the content and generator losses draw from
            each clip; None takes all.
    """

    terms = (
        'consistency',
        'content_reconstruction',
        'shuffle',
        'motion_reconstruction',
        'pixel',
        'adversarial',
        'frame_critic',
        'path',
    )
    training_options = ('targets',)

    def __init__(
        self,
        flow: dict,
        content_encoder: dict,
        content_decoder: dict,
        motion_encoder: dict,
        motion_decoder: dict,
        lstm: dict,
        generator: dict,
        shuffle_critic: dict | None,
        frame_critic: dict | None,
        pixel_loss: dict,
        reconstruction_loss: dict,
        consistency_loss: dict,
        shuffle_loss: dict,
        adversarial_loss: dict,
        flow_scale: float = 8.0,
        accumulate: bool = False,
        targets: int | None = None,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.flow_scale, self.accumulate, self.targets = flow_scale, accumulate, targets
        size, channels = self.clip.size, self.clip.channels
        self.flow = build_part(flow)
        self.content_encoder, content_shapes = build_encoder(
            content_encoder, channels + self.still_channels, size
        )
        self.content_decoder = build_part(
            content_decoder, code_shape=content_shapes[-1], channels=channels, size=size
        )
        self.motion_encoder, (*_, code) = build_encoder(motion_encoder, 2, size)
        self.motion_decoder = build_part(motion_decoder, code_shape=code, channels=2, size=size)
        self.lstm = build_part(lstm, code_shape=code, window=self.clip.context - 1)
        motion_shape = (code[0] * (2 if accumulate else 1), *code[1:])
        self.generator = self._layered_generator(generator, content_shapes, motion_shape)
        self.shuffle_critic = self.optional_part(
            'shuffle_critic', shuffle_critic, code_shape=code, length=self.clip.length - 1
        )
        self.frame_critic = self.optional_part(
            'frame_critic', frame_critic, in_channels=channels, size=size
        )
        self.pixel_loss = build_part(pixel_loss)
        self.reconstruction_loss = build_part(reconstruction_loss)
        self.consistency_loss = build_part(consistency_loss)
        self.shuffle_loss = build_part(shuffle_loss)
        self.adversarial_loss = build_part(adversarial_loss)

    def extrapolate(self, context: Tensor, horizon: int, flow: Tensor | None = None) -> Tensor:
        """Eq. 1. ``flow`` is that between the context frames, ``B T-1 2 H W``."""
        if flow is None:
            flow = self.flow(context)
        if flow.shape[1] != context.shape[1] - 1:  # one more would show the first target
            raise UserError(f'flow must have {context.shape[1] - 1} steps, not {flow.shape[1]}')
        layers, reference = self.track(context), context[:, -1]
        codes = self.lstm(self._encode_flow(flow), horizon)
        motion = self._for_generator(codes, self._forecast_paths(layers, horizon))
        return self.decode_in_pieces(self._content(reference, layers), motion, reference)

    def encode_content(self, context: Tensor) -> Features:
        return self._content(context[:, -1], self.track(context))

    def encode_motion(self, context: Tensor, future: Tensor) -> Tensor:
        flow = self.flow(torch.cat([context[:, -1:], future], dim=1))
        paths = self._tracked_paths(self.track(context), future)
        return self._for_generator(self._encode_flow(flow), paths)

    def decode(self, content: Features, motion: Tensor, reference: Tensor) -> Tensor:
        return self.generator(content, motion, reference)

    def _as_image(self, flow: Tensor) -> Tensor:
        return flow / (2 * self.flow_scale) + 0.5

    def _encode_flow(self, flow: Tensor) -> Tensor:
        return codes_of(self.motion_encoder, self._as_image(flow))

    def _for_generator(self, codes: Tensor, paths: Tensor | None) -> Tensor:
        if self.accumulate:
            codes = torch.cat([codes, SUM_SCALE * codes.cumsum(dim=1).to(codes.dtype)], dim=2)
        return self._with_paths(codes, paths)

    def prepare(self, batch: Batch) -> Batch:
        batch = super().prepare(batch)
        return batch if batch.flow is not None else replace(batch, flow=self.flow(batch.frames))

    def _forecast(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The codes of the observed flow, and those predicted from them."""
        assert batch.flow is not None
        observed = self._encode_flow(batch.flow[:, : batch.context.shape[1] - 1])
        return observed, self.lstm(observed, batch.future.shape[1])

    def _target_steps(self, batch: Batch) -> Tensor:
        horizon = batch.future.shape[1]
        return batch.choose(self.targets or horizon, horizon, TARGETS)

    def _generate(self, batch: Batch, predicted: Tensor) -> tuple[Tensor, Tensor, Losses]:
        """Predicted frames, their targets, and the error of the paths that they follow."""
        steps, reference = self._target_steps(batch), batch.context[:, -1]
        paths = self._forecast_paths(batch.layers, batch.future.shape[1])
        motion = take(self._for_generator(predicted, paths), steps)
        frames = self.decode(self._content(reference, batch.layers), motion, reference)
        return frames, take(batch.future, steps), self._path_terms(batch, paths)

    def _motion_terms(self, batch: Batch, observed: Tensor, predicted: Tensor) -> Losses:
        assert batch.flow is not None
        steps = self._target_steps(batch)
        decoded = over_time(self.motion_decoder, take(predicted, steps))
        target = self._as_image(take(batch.flow, steps + observed.shape[1]))
        losses = dict(motion_reconstruction=self.reconstruction_loss(decoded, target))
        if self.shuffle_critic is not None:
            codes = torch.cat([observed, predicted], dim=1)
            order = batch.choose(codes.shape[1], codes.shape[1], ORDER)
            losses['shuffle'] = self.shuffle_loss(self.shuffle_critic, codes, order)
        return losses

    def _generator_terms(self, batch: Batch, predicted: Tensor) -> Losses:
        frames, target, losses = self._generate(batch, predicted)
        losses['pixel'] = self.pixel_loss(frames, target)
        if self.frame_critic is not None:
            logits = self.frame_critic(frames.flatten(0, 1))
            losses['adversarial'] = self.adversarial_loss.deceive(logits)
        return losses

    def loss_content(self, batch: Batch) -> Losses:
        """Eq. 2 on frames (2n−1, 2n), and the content auto-encoder of eq. 6."""
        frames = batch.frames
        pairs = frames.shape[1] // 2
        first = 2 * batch.choose(self.targets or pairs, pairs, PAIRS).sort().values
        frames = take(frames, torch.cat([first, first + 1], dim=1))
        codes = self._content_codes(frames, batch.layers)
        decoded = over_time(self.content_decoder, codes)
        return dict(
            consistency=self.consistency_loss(*codes.chunk(2, dim=1), batch.video_ids),
            content_reconstruction=self.reconstruction_loss(decoded, frames),
        )

    def loss_motion(self, batch: Batch) -> Losses:
        """Eq. 3, and the flow term of eq. 6 on the predicted codes."""
        return self._motion_terms(batch, *self._forecast(batch))

    def loss_generator(self, batch: Batch) -> Losses:
        """L_generate of eq. 6."""
        return self._generator_terms(batch, self._forecast(batch)[1])

    def loss_joint(self, batch: Batch) -> Losses:
        """Eq. 5: all of the above, from one forecast."""
        observed, predicted = self._forecast(batch)
        return {
            **self.loss_content(batch),
            **self._motion_terms(batch, observed, predicted),
            **self._generator_terms(batch, predicted),
        }

    def loss_critic(self, batch: Batch) -> Losses:
        """D's side of eq. 4."""
        frames, target, _ = self._generate(batch, self._forecast(batch)[1])
        real, fake = (self.frame_critic(x.flatten(0, 1)) for x in (target, frames.detach()))
        return dict(frame_critic=self.adversarial_loss(real, fake))
