"""MSnet: Lee et al., *Mutual Suppression Network for Video Prediction*, BMVC 2019."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.backbones import MatchingEncoder
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import beside, codes_of
from mmvidpred.models.building import build_encoder, build_part
from mmvidpred.models.forecasting import forecast_in_pieces
from mmvidpred.models.layered import LayeredPredictor
from mmvidpred.models.losses import AdversarialLoss
from mmvidpred.models.parts import Content, Critic, Distance, Forecaster, LatentLoss, Motion
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, Observed, check_range, take

OFFSETS, ADJACENT, DISTANT, TARGETS = range(4)  # streams of random numbers
CODE_LOSS = dict(type='CodeLoss')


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
        content_frames: How many of the last frames Ec sees; the paper's sees two.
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
        content_frames: int = 2,
        latent_loss: dict = CODE_LOSS,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        check_range('content_frames', content_frames, 2, self.clip.context)
        self.offsets, self.targets = offsets, targets
        size, channels = self.clip.size, self.clip.channels
        content_shapes = self.add_content_encoder(content_encoder, content_frames)
        self.motion_encoder, (*_, code) = build_encoder(motion_encoder, 2 * channels, size)
        self.add_generator(generator, content_shapes, code)
        self.lstm: Forecaster = build_part(lstm, code_shape=code)
        self.frame_critic: Critic | None = self.optional_part(
            'frame_critic', frame_critic, in_channels=2 * channels, size=size
        )
        self.content_critic: Critic | None = self.optional_part(
            'content_critic', content_critic, code_shape=code, codes=2
        )
        self.motion_critic: Critic | None = self.optional_part(
            'motion_critic', motion_critic, code_shape=content_shapes[-1]
        )
        self.latent_loss: LatentLoss = build_part(latent_loss)
        self.pixel_loss: Distance = build_part(pixel_loss)
        self.adversarial_loss: AdversarialLoss = build_part(adversarial_loss)

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        """Eq. 11–12: the codes from the reference back to each context frame lead onwards."""
        observed = self._motion_codes(context, context)
        forecast = forecast_in_pieces(self.lstm, observed, horizon, self.piece_length(context))
        return self.decode_forecast(self.encode_content(context), forecast, horizon)

    def encode_content(self, context: Tensor) -> Content:
        return self._content(self.observe(context))

    def encode_motion(self, context: Tensor, future: Tensor) -> Motion:
        return self.true_motion(self._motion_codes(context, future), context, future)

    def _content(self, seen: Observed, backwards: bool = False) -> Content:
        """Ec(x_t, x_t+1), or Ec(x_t+1, x_t)."""
        frames = seen.frames[:, -self.content_frames :]
        return self.content_of((frames.flip(1) if backwards else frames).flatten(1, 2), seen)

    def _motion_codes(self, context: Tensor, frames: Tensor) -> Tensor:
        """Em(x_t+1, x) for each of ``frames``."""
        if isinstance(self.motion_encoder, MatchingEncoder):  # the same, with less work
            return self.motion_encoder.relate(context[:, -1], frames)
        return codes_of(self.motion_encoder, beside(context[:, -1], frames))

    def _forecast(self, batch: Batch) -> Tensor:
        return self.lstm(self._motion_codes(batch.context, batch.context), batch.future.shape[1])

    def _target_times(self, batch: Batch) -> Tensor:
        reference = batch.context.shape[1] - 1
        low, high = self.offsets or (-reference, batch.future.shape[1])
        if not -reference <= low <= high <= batch.future.shape[1]:
            raise UserError(f'model.offsets {self.offsets} reach outside the training clips')
        return reference + low + batch.choose(self.targets, high - low + 1, OFFSETS)

    def _reproduce(self, batch: Batch, content: Content) -> tuple[Tensor, Tensor]:
        """Frames at random offsets, regenerated from their true motion codes, and the originals."""
        times = self._target_times(batch)
        target = take(batch.frames, times)
        motion = self.true_motion_at(self._motion_codes(batch.context, target), batch, times)
        reproduced = self.decode(content, motion, batch.context[:, -1])
        return reproduced, batch.truth(reproduced, times)

    def _with_condition(self, batch: Batch, frames: Tensor) -> Tensor:
        """The input of Df, which is conditioned on the frame before the reference."""
        return beside(batch.context[:, -2], frames).flatten(0, 1)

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
        distant = beside(
            batch.context[:, -self.content_frames : -1].flatten(1, 2), take(frames, partner)
        )
        return self.content_codes(distant, batch.seen)[:, 0]

    def _suppression_terms(self, batch: Batch, content: Content, generated: Tensor) -> Losses:
        """All of eq. 1 but the pixel error."""
        backwards = self._content(batch.seen, backwards=True)
        losses = dict(reversal=F.mse_loss(content[-1].float(), backwards[-1].float()))  # eq. 4
        if self.frame_critic is not None:  # eq. 6
            logits = self.frame_critic(self._with_condition(batch, generated))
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
        content = self._content(batch.seen)
        reproduced, target = self._reproduce(batch, content)
        error = self.pixel_loss(reproduced, target)  # eq. 3
        return dict(reconstruction=error, **self._suppression_terms(batch, content, reproduced))

    def loss_critics(self, batch: Batch) -> Losses:
        """Eq. 2, for the three discriminators."""
        content, losses = self._content(batch.seen), {}
        if self.frame_critic is not None:  # eq. 5
            reproduced, target = self._reproduce(batch, content)
            real = self.frame_critic(self._with_condition(batch, target))
            fake = self.frame_critic(self._with_condition(batch, reproduced.detach()))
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
        predicted = self._forecast(batch)
        with torch.no_grad():
            target = self._motion_codes(batch.context, batch.future)
        return dict(latent=self.latent_loss(predicted, target, batch.context[:, -1]))

    def loss_joint(self, batch: Batch) -> Losses:
        """Eq. 1 on predicted frames in place of reproduced ones; not in the paper."""
        horizon, content = batch.future.shape[1], self._content(batch.seen)
        steps = batch.choose(self.targets, horizon, TARGETS)
        forecast = self.forecast_motion(self._forecast(batch), batch.seen)
        predicted = self.decode(content, take(forecast, steps), batch.context[:, -1])
        error = self.pixel_loss(predicted, batch.truth(predicted, batch.context.shape[1] + steps))
        suppression = self._suppression_terms(batch, content, predicted)
        return dict(pixel=error, **self.forecast_terms(forecast, batch), **suppression)

    def loss_predict(self, batch: Batch) -> Losses:
        """Eq. 3 on predicted and on reproduced frames, with eq. 13, and no critics.

        It is not in the paper. One pass through Em serves all three terms.
        """
        seen, horizon, reference = (
            batch.context.shape[1],
            batch.future.shape[1],
            batch.context[:, -1],
        )
        steps, content = batch.choose(self.targets, horizon, TARGETS), self._content(batch.seen)
        targets = take(batch.future, steps)
        codes = self._motion_codes(batch.context, torch.cat([batch.context, targets], dim=1))
        forecast = self.forecast_motion(self.lstm(codes[:, :seen], horizon), batch.seen)
        chosen = take(forecast, steps)

        earlier = batch.choose(1, seen - 1, OFFSETS)  # one frame of the context, and one target
        times = torch.cat([earlier, seen + steps[:, :1]], dim=1)
        true_codes = torch.cat([take(codes, earlier), codes[:, seen : seen + 1]], dim=1)
        both = chosen.followed_by(self.true_motion_at(true_codes, batch, times))
        predicted, reproduced = self.decode(content, both, reference).tensor_split([-2], dim=1)
        return dict(
            pixel=self.pixel_loss(predicted, batch.truth(predicted, seen + steps)),
            reconstruction=self.pixel_loss(reproduced, batch.truth(reproduced, times)),
            latent=self.latent_loss(chosen.codes, codes[:, seen:].detach(), reference),
            **self.forecast_terms(forecast, batch),
        )
