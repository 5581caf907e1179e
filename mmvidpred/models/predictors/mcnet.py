"""MCnet: Villegas et al., *Decomposing Motion and Content*, ICLR 2017."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.backbones.conv_lstm import ConvLSTMStack, State
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import patchify, require_multiple, unpatchify, zeroed
from mmvidpred.models.building import build_part
from mmvidpred.models.forecasting import stack_in_pieces
from mmvidpred.models.losses import AdversarialLoss
from mmvidpred.models.parts import Critic, Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


def _convs(widths: Sequence[int], kernel: int = 3, activate_last: bool = True) -> nn.Sequential:
    layers: list[nn.Module] = []
    for source, width in pairwise(widths):
        conv = nn.Conv2d(source, width, kernel, padding=kernel // 2)
        nn.init.xavier_uniform_(zeroed(conv).weight)
        layers += [conv, nn.ReLU(inplace=True)]
    return nn.Sequential(*(layers if activate_last else layers[:-1]))


def _descend(levels: nn.ModuleList, x: Tensor) -> tuple[Tensor, list[Tensor]]:
    """Run levels with max-pooling after each, keeping the features before it."""
    features = []
    for level in levels:
        features.append(level(x))
        x = F.max_pool2d(features[-1], 2)
    return x, features


def _unpool(x: Tensor) -> Tensor:
    """Double the size, filling with zeros."""
    spread = F.pad(x.movedim(1, 3)[:, :, None, :, None], (0, 0, 0, 1, 0, 0, 0, 1))
    return spread.flatten(3, 4).flatten(1, 2).movedim(3, 1)


@MODELS.register_module()
class MCNet(BasePredictor):
    """Motion from frame differences and content from the last frame, fed back frame by frame.

    Args:
        widths, motion_kernels, content_depths: Of each scale.
        critic: Judges whole clips; None switches it off.
        train_horizon: Future frames in the training clips, which the critic's shape depends on.
        patch_size: First turn patches of this side into channels; not as published.
        residual: Predict the change from the frame before; not as published.
    """

    terms = ('pixel', 'gradient', 'adversarial', 'critic_real', 'critic_fake')
    convolutional = True

    def __init__(
        self,
        critic: dict | None,
        pixel_loss: dict,
        gradient_loss: dict,
        adversarial_loss: dict,
        widths: Sequence[int] = (64, 128, 256),
        motion_kernels: Sequence[int] = (5, 5, 7),
        content_depths: Sequence[int] = (2, 2, 3),
        train_horizon: int = 10,
        patch_size: int = 1,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        require_multiple(self.clip.size, patch_size * 2 ** len(widths))
        self.patch_size, self.residual = patch_size, residual
        self.train_horizon = min(train_horizon, self.clip.horizon)
        patch, top = self.clip.channels * patch_size**2, widths[-1]
        scales = list(zip([patch, *widths], widths, motion_kernels, content_depths, strict=False))
        self.motion_encoder = nn.ModuleList(_convs([a, b], k) for a, b, k, _ in scales)
        self.lstm = ConvLSTMStack(top, [top])
        self.content_encoder = nn.ModuleList(_convs([a, *[b] * n]) for a, b, _, n in scales)
        self.combination = _convs([2 * top, top, top // 2, top])
        self.residuals = nn.ModuleList(_convs([2 * w, w, w], activate_last=False) for w in widths)
        self.decoder = nn.ModuleList(
            _convs([*[b] * n, a], activate_last=i > 0) for i, (a, b, _, n) in enumerate(scales)
        )
        if residual:
            zeroed([*self.decoder[0].children()][-1])
        judged = (self.clip.context + self.train_horizon) * self.clip.channels
        self.critic: Critic | None = self.optional_part(
            'critic', critic, in_channels=judged, size=self.clip.size
        )
        self.pixel_loss: Distance = build_part(pixel_loss)
        self.gradient_loss: Distance = build_part(gradient_loss)
        self.adversarial_loss: AdversarialLoss = build_part(adversarial_loss)

    def _watch(self, change: Tensor, state: State | None) -> tuple[Tensor, list[Tensor], State]:
        pooled, features = _descend(self.motion_encoder, change / 2)  # as a change in 0–1 units
        motion, state = self.lstm(pooled, state)
        return motion, features, state

    def _unroll(self, context: Tensor) -> Iterator[Tensor]:
        *earlier, last = (patchify(frame, self.patch_size) for frame in context.unbind(1))
        state, previous = None, earlier[-1]
        for before, after in pairwise(earlier):
            *_, state = self._watch(after - before, state)
        while True:
            motion, motion_features, state = self._watch(last - previous, state)
            content, content_features = _descend(self.content_encoder, last)
            x = self.combination(torch.cat([motion, content], dim=1))
            for scale in reversed(range(len(self.decoder))):
                both = torch.cat([motion_features[scale], content_features[scale]], dim=1)
                x = self.decoder[scale](F.relu(_unpool(x) + self.residuals[scale](both)))
            previous, last = last, last + x if self.residual else x.float().tanh()
            yield last

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        for patches in stack_in_pieces(self._unroll(context), horizon, self.piece_length(context)):
            yield unpatchify(patches, self.patch_size)

    def _judge(self, batch: Batch, future: Tensor) -> Tensor:
        assert self.critic is not None
        return self.critic(
            torch.cat([batch.context, future[:, : self.train_horizon]], 1).flatten(1, 2)
        )

    def loss_generator(self, batch: Batch) -> Losses:
        predicted = self.extrapolate(batch.context, batch.future.shape[1])
        truth = batch.truth(predicted)
        losses = dict(
            pixel=self.pixel_loss(predicted, truth),
            gradient=self.gradient_loss(predicted, truth),
        )
        if self.critic is not None:
            losses['adversarial'] = self.adversarial_loss.deceive(self._judge(batch, predicted))
        return losses

    def loss_critic(self, batch: Batch) -> Losses:
        """In two terms, which ``AdversarialBalanceHook`` watches."""
        predicted = self.extrapolate(batch.context, self.train_horizon).detach()
        return dict(
            critic_real=self.adversarial_loss.real(self._judge(batch, batch.future)),
            critic_fake=self.adversarial_loss.fake(self._judge(batch, predicted)),
        )
