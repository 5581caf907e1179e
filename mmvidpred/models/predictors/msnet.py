"""MSnet: Lee et al., *Mutual Suppression Network for Video Prediction*, BMVC 2019."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.base import Features, Losses
from mmvidpred.models.blocks import codes_of
from mmvidpred.models.building import build_encoder, build_part
from mmvidpred.models.layered import LayeredPredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, Layers, take

OFFSETS, ADJACENT, DISTANT, TARGETS = range(4)  # streams of random numbers


def pair(first: Tensor, others: Tensor) -> Tensor:
    """Stack a frame ``B C H W`` before each of ``B T C H W``, along the channels."""
    return torch.cat([first[:, None].expand_as(others), others], dim=2)


@MODELS.register_module()
class MSNet(LayeredPredictor):
    """Content and motion codes of frame pairs, each kept free of the other by a critic.

    The *reference* is the last context frame. A motion code says how to get from it to
    another frame.

    Args:
        content_encoder, motion_encoder, generator: Ec, Em and G.
        lstm: Forecasts motion codes.
        frame_critic: Df. None switches it off, as for the next two.
        content_critic: Dc, which looks for content in motion codes.
        motion_critic: Dm, which looks for motion in content codes.
        offsets: The least and greatest temporal distance k from the reference to a frame
            to reproduce. None spans the clip, backwards too, as the LSTM's inputs do.
        targets: Frames that the pixel losses draw from each clip.
    """

    terms = (
        'reconstruction',
        'reversal',
        'frame_adversarial',
        'content_adversarial',
        'motion_adversarial',
        'frame_critic',
        'content_critic',
        'motion_critic',
        'latent',
        'pixel',
        'path',
    )
    training_options = ('offsets', 'targets')

    def __init__(
        self,
        content_encoder: dict,
        motion_encoder: dict,
        generator: dict,
        lstm: dict,
        frame_critic: dict | None,
        content_critic: dict | None,
        motion_critic: dict | None,
        pixel_loss: dict,
        adversarial_loss: dict,
        offsets: Sequence[int] | None = None,
        targets: int = 1,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.offsets, self.targets = offsets, targets
        size, channels = self.clip.size, self.clip.channels
        self.content_encoder, content_shapes = build_encoder(
            content_encoder, 2 * channels + self.still_channels, size
        )
        self.motion_encoder, (*_, code) = build_encoder(motion_encoder, 2 * channels, size)
        self.generator = self._layered_generator(generator, content_shapes, code)
        self.lstm = build_part(lstm, code_shape=code)
        self.frame_critic = self.optional_part(
            'frame_critic', frame_critic, in_channels=2 * channels, size=size
        )
        self.content_critic = self.optional_part(
            'content_critic', content_critic, code_shape=code, codes=2
        )
        self.motion_critic = self.optional_part(
            'motion_critic', motion_critic, code_shape=content_shapes[-1]
        )
        self.pixel_loss = build_part(pixel_loss)
        self.adversarial_loss = build_part(adversarial_loss)

    def extrapolate(self, context: Tensor, horizon: int) -> Tensor:
        layers = self.track(context)
        paths = self._forecast_paths(layers, horizon)
        motion = self._with_paths(self._forecast(context, horizon), paths)
        return self.decode_in_pieces(self._pair_content(context, layers), motion, context[:, -1])

    def encode_content(self, context: Tensor) -> Features:
        return self._pair_content(context, self.track(context))

    def encode_motion(self, context: Tensor, future: Tensor) -> Tensor:
        paths = self._tracked_paths(self.track(context), future)
        return self._with_paths(self._pair_motion(context, future), paths)

    def decode(self, content: Features, motion: Tensor, reference: Tensor) -> Tensor:
        return self.generator(content, motion, reference)

    def _pair_content(self, context: Tensor, layers: Layers | None) -> Features:
        return self._content(context[:, -2:].flatten(1, 2), layers)

    def _pair_motion(self, context: Tensor, frames: Tensor) -> Tensor:
        return codes_of(self.motion_encoder, pair(context[:, -1], frames))

    def _forecast(self, context: Tensor, horizon: int) -> Tensor:
        """Eq. 11–12: the codes from the reference back to each context frame lead onwards."""
        return self.lstm(self._pair_motion(context, context), horizon)

    def _reproduce(self, batch: Batch, content: Features) -> tuple[Tensor, Tensor]:
        """Frames at random offsets, regenerated from their true motion codes, and the originals."""
        reference = batch.context.shape[1] - 1
        low, high = self.offsets or (-reference, batch.future.shape[1])
        if not -reference <= low <= high <= batch.future.shape[1]:
            raise UserError(f'model.offsets {self.offsets} reach outside the training clips')
        times = reference + low + batch.choose(self.targets, high - low + 1, OFFSETS)
        target = take(batch.frames, times)
        paths = None if batch.paths is None else take(batch.paths, times)
        motion = self._with_paths(self._pair_motion(batch.context, target), paths)
        return self.decode(content, motion, batch.context[:, -1]), target

    def _judge_frames(self, batch: Batch, frames: Tensor) -> Tensor:
        """Df, conditioned on the frame before the reference."""
        return self.frame_critic(pair(batch.context[:, -2], frames).flatten(0, 1))

    def _adjacent_motion(self, batch: Batch) -> tuple[Tensor, ...]:
        """Motion codes of two pairs of neighbouring frames, from different times."""
        frames = batch.frames
        times = batch.choose(2, frames.shape[1] - 1, ADJACENT)
        pairs = torch.cat([take(frames, times), take(frames, times + 1)], dim=2)
        return codes_of(self.motion_encoder, pairs).unbind(1)

    def _distant_content(self, batch: Batch) -> Tensor:
        """The content code of x_t and a frame at least two steps from it."""
        frames = batch.frames
        anchor, length = batch.context.shape[1] - 2, frames.shape[1]
        near = (torch.arange(length, device=frames.device) - anchor).abs() < 2
        partner = (batch.random(length, DISTANT) + near).argmin(dim=1, keepdim=True)
        distant = pair(frames[:, anchor], take(frames, partner))
        return self._content_codes(distant, batch.layers)[:, 0]

    def _suppression_terms(self, batch: Batch, content: Features, generated: Tensor) -> Losses:
        """All of eq. 1 but the pixel error."""
        backwards = self._pair_content(batch.context[:, -2:].flip(1), batch.layers)
        losses = dict(reversal=F.mse_loss(content[-1].float(), backwards[-1].float()))  # eq. 4
        if self.frame_critic is not None:  # eq. 6
            logits = self._judge_frames(batch, generated)
            losses['frame_adversarial'] = self.adversarial_loss.deceive(logits)
        if self.content_critic is not None:  # eq. 8
            logits = self.content_critic(*self._adjacent_motion(batch))
            losses['content_adversarial'] = self.adversarial_loss.confuse(logits)
        if self.motion_critic is not None:  # eq. 10
            logits = self.motion_critic(content[-1])
            losses['motion_adversarial'] = self.adversarial_loss.confuse(logits)
        return losses

    def loss_reproduce(self, batch: Batch) -> Losses:
        """Eq. 1, for the encoders and the generator."""
        content = self._pair_content(batch.context, batch.layers)
        reproduced, target = self._reproduce(batch, content)
        error = self.pixel_loss(reproduced, target)  # eq. 3
        return dict(reconstruction=error, **self._suppression_terms(batch, content, reproduced))

    def loss_critics(self, batch: Batch) -> Losses:
        """Eq. 2, for the three discriminators."""
        content, losses = self._pair_content(batch.context, batch.layers), {}
        if self.frame_critic is not None:  # eq. 5
            reproduced, target = self._reproduce(batch, content)
            real, fake = (self._judge_frames(batch, x) for x in (target, reproduced.detach()))
            losses['frame_critic'] = self.adversarial_loss(real, fake)
        if self.content_critic is not None:  # eq. 7
            first, second = (code.detach() for code in self._adjacent_motion(batch))
            losses['content_critic'] = self.adversarial_loss.same_video(
                self.content_critic, first, second, batch.video_ids
            )
        if self.motion_critic is not None:  # eq. 9
            codes = content[-1], self._distant_content(batch)
            adjacent, distant = (self.motion_critic(code.detach()) for code in codes)
            losses['motion_critic'] = self.adversarial_loss(adjacent, distant)
        return losses

    def loss_forecast(self, batch: Batch) -> Losses:
        """Eq. 13, for the LSTM."""
        predicted = self._forecast(batch.context, batch.future.shape[1])
        with torch.no_grad():
            target = self._pair_motion(batch.context, batch.future)
        return dict(latent=F.mse_loss(predicted.float(), target.float()))

    def loss_joint(self, batch: Batch) -> Losses:
        """Eq. 1 on predicted frames in place of reproduced ones; not in the paper."""
        horizon, content = batch.future.shape[1], self._pair_content(batch.context, batch.layers)
        steps = batch.choose(self.targets, horizon, TARGETS)
        paths = self._forecast_paths(batch.layers, horizon)
        motion = take(self._with_paths(self._forecast(batch.context, horizon), paths), steps)
        predicted = self.decode(content, motion, batch.context[:, -1])
        error = self.pixel_loss(predicted, take(batch.future, steps))
        suppression = self._suppression_terms(batch, content, predicted)
        return dict(pixel=error, **self._path_terms(batch, paths), **suppression)
