"""SEE-Net: Wang et al., *Order Matters*, BMVC 2019."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from einops import rearrange
from torch import Tensor

from mmvidpred.errors import UserError, check_names
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import codes_of, over_time
from mmvidpred.models.building import build_encoder, build_part
from mmvidpred.models.flow import FlowEstimator
from mmvidpred.models.forecasting import forecast_in_pieces
from mmvidpred.models.layered import LayeredPredictor
from mmvidpred.models.losses import AdversarialLoss, ConsistencyLoss, ShuffleLoss
from mmvidpred.models.parts import (
    Content,
    Critic,
    Decoder,
    Distance,
    Forecaster,
    LatentLoss,
    Motion,
    Tracer,
)
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, Observed, take

PAIRS, ORDER, TARGETS, OBSERVED = range(4)  # streams of random numbers
SUM_SCALE = 0.25
SHUFFLED = ('predicted', 'observed', 'all')
CODE_LOSS = dict(type='CodeLoss')


@dataclass
class Pass:
    """What the objectives of one batch share.

    Attributes:
        steps: Em's codes of the observed flow.
        observed, predicted: The LSTM's input and output.
    """

    content: Content
    steps: Tensor
    observed: Tensor
    predicted: Tensor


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
        content_frames: How many of the last frames Ec sees; the paper's sees one.
        autoencode_flow: Also train Gm on the codes of observed flow, as eq. 6 is written. The
            authors' code decodes only forecast ones.
        tracer: Joins the codes of single steps into the way from the last frame; not in the
            paper. The LSTM, Gm and G then work on its codes. Those count their own steps, which
            gives their order away.
        shuffled: The codes that SD judges: the 'predicted' ones as in the paper, Em's of the
            'observed' flow, or 'all' as in the authors' code.
        latent_loss: Between forecast codes and true ones, in ``loss_predict``.
    """

    terms = (
        'consistency',
        'content_reconstruction',
        'shuffle',
        'motion_reconstruction',
        'flow_reconstruction',
        'latent',
        'reproduction',
        'pixel',
        'adversarial',
        'frame_critic',
    )
    training_options = ('targets', 'autoencode_flow')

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
        content_frames: int = 1,
        autoencode_flow: bool = False,
        tracer: dict | None = None,
        shuffled: str = 'all',
        latent_loss: dict = CODE_LOSS,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.flow_scale, self.accumulate, self.targets = flow_scale, accumulate, targets
        self.autoencode_flow, self.shuffled = autoencode_flow, shuffled
        check_names('model.shuffled', [shuffled], ['observed'] if tracer else SHUFFLED)
        size, channels = self.clip.size, self.clip.channels
        self.flow: FlowEstimator = build_part(flow)
        content_shapes = self.add_content_encoder(content_encoder, content_frames)
        self.content_decoder: Decoder = build_part(
            content_decoder, code_shape=content_shapes[-1], channels=channels, size=size
        )
        self.motion_encoder, (*_, step) = build_encoder(
            motion_encoder, 2, size, flow_scale=flow_scale
        )
        self.tracer: Tracer | None = self.optional_part(
            'tracer', tracer, code_shape=step, content_shape=content_shapes[-1]
        )
        code = self.tracer.shape if self.tracer else step
        self.motion_decoder: Decoder = build_part(
            motion_decoder, code_shape=code, channels=2, size=size
        )
        self.lstm: Forecaster = build_part(lstm, code_shape=code, window=self.clip.context - 1)
        motion_shape = (code[0] * (2 if accumulate else 1), *code[1:])
        self.add_generator(generator, content_shapes, motion_shape)
        judged = range(self.clip.length - 1)[self._judged_steps]
        self.shuffle_critic: Critic | None = self.optional_part(
            'shuffle_critic', shuffle_critic, code_shape=step, length=len(judged)
        )
        self.frame_critic: Critic | None = self.optional_part(
            'frame_critic', frame_critic, in_channels=channels, size=size
        )
        self.latent_loss: LatentLoss = build_part(latent_loss)
        self.pixel_loss: Distance = build_part(pixel_loss)
        self.reconstruction_loss: Distance = build_part(reconstruction_loss)
        self.consistency_loss: ConsistencyLoss = build_part(consistency_loss)
        self.shuffle_loss: ShuffleLoss = build_part(shuffle_loss)
        self.adversarial_loss: AdversarialLoss = build_part(adversarial_loss)

    def extrapolate_in_pieces(
        self, context: Tensor, horizon: int, flow: Tensor | None = None
    ) -> Iterator[Tensor]:
        """Eq. 1. ``flow`` is that between the context frames, ``B T-1 2 H W``."""
        if flow is None:
            flow = self.flow(context)
        if flow.shape[1] != context.shape[1] - 1:  # one more would show the first target
            raise UserError(f'flow must have {context.shape[1] - 1} steps, not {flow.shape[1]}')
        content = self.encode_content(context)
        observed = self.observed_motion(flow, content)
        forecast = forecast_in_pieces(self.lstm, observed, horizon, self.piece_length(context))
        return self.decode_forecast(content, self._summed(forecast), horizon)

    def encode_content(self, context: Tensor) -> Content:
        return self._content(self.observe(context))

    def encode_motion(self, context: Tensor, future: Tensor) -> Motion:
        codes = self.encode_flow(self.flow(torch.cat([context[:, -1:], future], dim=1)))
        (codes,) = self._summed(
            [self._traced(codes, self.encode_content(context), backwards=False)]
        )
        return self.true_motion(codes, context, future)

    def observed_motion(self, flow: Tensor, content: Content) -> Tensor:
        """The LSTM's input, from the flow between the context frames."""
        return self._traced(self.encode_flow(flow), content, backwards=True)

    def _content(self, seen: Observed) -> Content:
        return self.content_of(seen.frames[:, -self.content_frames :].flatten(1, 2), seen)

    def _traced(self, codes: Tensor, content: Content, backwards: bool) -> Tensor:
        return self.tracer(codes, content[-1], backwards=backwards) if self.tracer else codes

    def _as_image(self, flow: Tensor) -> Tensor:
        return flow / (2 * self.flow_scale) + 0.5

    def encode_flow(self, flow: Tensor) -> Tensor:
        """Em's code of each of ``B T 2 H W``."""
        return codes_of(self.motion_encoder, self._as_image(flow))

    def _summed(self, pieces: Iterable[Tensor]) -> Iterator[Tensor]:
        """Successive codes as G gets them: see ``accumulate``."""
        total: Tensor | float = 0.0
        for codes in pieces:
            if self.accumulate:
                sums = total + codes.cumsum(dim=1)
                codes, total = torch.cat([codes, SUM_SCALE * sums.to(codes.dtype)], 2), sums[:, -1:]
            yield codes

    def prepare(self, batch: Batch) -> Batch:
        batch = super().prepare(batch)
        return batch if batch.flow is not None else replace(batch, flow=self.flow(batch.frames))

    def _pass(self, batch: Batch) -> Pass:
        assert batch.flow is not None
        content = self._content(batch.seen)
        steps = self.encode_flow(batch.flow[:, : batch.context.shape[1] - 1])
        observed = self._traced(steps, content, backwards=True)
        return Pass(content, steps, observed, self.lstm(observed, batch.future.shape[1]))

    @property
    def _judged_steps(self) -> slice:
        seen = self.clip.context - 1
        steps = {'predicted': slice(seen, None), 'observed': slice(seen), 'all': slice(None)}
        return steps[self.shuffled]

    def _target_steps(self, batch: Batch) -> Tensor:
        horizon = batch.future.shape[1]
        return batch.choose(self.targets or horizon, horizon, TARGETS)

    def _forecast(self, batch: Batch, shared: Pass) -> Motion:
        return self.forecast_motion(next(self._summed([shared.predicted])), batch.seen)

    def _generate(self, batch: Batch, content: Content, forecast: Motion) -> tuple[Tensor, Tensor]:
        """Some predicted frames, and their targets."""
        steps = self._target_steps(batch)
        frames = self.decode(content, take(forecast, steps), batch.context[:, -1])
        return frames, take(batch.future, steps)

    def _flow_error(self, codes: Tensor, flow: Tensor, steps: Tensor) -> Tensor:
        decoded = over_time(self.motion_decoder, take(codes, steps))
        return self.reconstruction_loss(decoded, self._as_image(take(flow, steps)))

    def _motion_terms(self, batch: Batch, shared: Pass) -> Losses:
        assert batch.flow is not None
        seen = shared.observed.shape[1]
        error = self._flow_error(shared.predicted, batch.flow[:, seen:], self._target_steps(batch))
        losses = dict(motion_reconstruction=error)
        if self.autoencode_flow:
            steps = batch.choose(self.targets or seen, seen, OBSERVED)
            losses['flow_reconstruction'] = self._flow_error(shared.observed, batch.flow, steps)
        if self.shuffle_critic is not None:
            codes = shared.steps if self.tracer else torch.cat([shared.steps, shared.predicted], 1)
            codes = codes[:, self._judged_steps]
            order = batch.choose(codes.shape[1], codes.shape[1], ORDER)
            losses['shuffle'] = self.shuffle_loss(self.shuffle_critic, codes, order)
        return losses

    def _generator_terms(self, batch: Batch, shared: Pass) -> Losses:
        forecast = self._forecast(batch, shared)
        frames, target = self._generate(batch, shared.content, forecast)
        losses = dict(self.forecast_terms(forecast, batch), pixel=self.pixel_loss(frames, target))
        if self.frame_critic is not None:
            logits = self.frame_critic(frames.flatten(0, 1))
            losses['adversarial'] = self.adversarial_loss.deceive(logits)
        return losses

    def loss_content(self, batch: Batch) -> Losses:
        """Eq. 2 on frames (2n−1, 2n), and the content auto-encoder of eq. 6."""
        # Each input of Ec: a frame, behind those before it if it sees several.
        inputs = batch.frames.unfold(1, self.content_frames, 1)
        pairs = inputs.shape[1] // 2
        first = 2 * batch.choose(self.targets or pairs, pairs, PAIRS).sort().values
        inputs = take(inputs, torch.cat([first, first + 1], dim=1))
        codes = self.content_codes(rearrange(inputs, 'b t c h w n -> b t (n c) h w'), batch.seen)
        decoded = over_time(self.content_decoder, codes)
        return dict(
            consistency=self.consistency_loss(*codes.chunk(2, dim=1), batch.video_ids),
            content_reconstruction=self.reconstruction_loss(decoded, inputs[..., -1]),
        )

    def loss_motion(self, batch: Batch) -> Losses:
        """Eq. 3, and the flow terms of eq. 6."""
        return self._motion_terms(batch, self._pass(batch))

    def loss_generator(self, batch: Batch) -> Losses:
        """L_generate of eq. 6."""
        return self._generator_terms(batch, self._pass(batch))

    def loss_joint(self, batch: Batch) -> Losses:
        """Eq. 5: all of the above, from one forecast."""
        shared = self._pass(batch)
        return {
            **self.loss_content(batch),
            **self._motion_terms(batch, shared),
            **self._generator_terms(batch, shared),
        }

    def loss_critic(self, batch: Batch) -> Losses:
        """D's side of eq. 4."""
        assert self.frame_critic is not None
        shared = self._pass(batch)
        frames, target = self._generate(batch, shared.content, self._forecast(batch, shared))
        real, fake = (self.frame_critic(x.flatten(0, 1)) for x in (target, frames.detach()))
        return dict(frame_critic=self.adversarial_loss(real, fake))

    def loss_predict(self, batch: Batch) -> Losses:
        """The motion terms, and the errors of predicted frames and codes; not in the paper.

        With a tracer, a context frame is also reproduced from its code, which trains the tracing.
        """
        assert batch.flow is not None
        shared, reference = self._pass(batch), batch.context[:, -1]
        seen, steps = shared.observed.shape[1], self._target_steps(batch)
        with torch.no_grad():
            true = self._traced(self.encode_flow(batch.flow[:, seen:]), shared.content, False)
        forecast = self._forecast(batch, shared)
        losses = dict(self._motion_terms(batch, shared), **self.forecast_terms(forecast, batch))
        losses['latent'] = self.latent_loss(shared.predicted, true, reference)
        motion = take(forecast, steps)
        if self.tracer:
            earlier = batch.choose(1, seen, OBSERVED)  # the code of a step is of the frame after it
            known = self.true_motion_at(take(shared.observed, earlier), batch, earlier + 1)
            motion = motion.followed_by(known)
        frames = self.decode(shared.content, motion, reference)
        losses['pixel'] = self.pixel_loss(frames[:, : steps.shape[1]], take(batch.future, steps))
        if self.tracer:
            losses['reproduction'] = self.pixel_loss(
                frames[:, -1:], take(batch.context, earlier + 1)
            )
        return losses
