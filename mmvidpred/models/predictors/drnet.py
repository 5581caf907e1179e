"""DrNet: Denton and Birodkar, *Unsupervised Learning of Disentangled Representations*, 2017."""

from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.models.backbones import PoseLSTM
from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import codes_of
from mmvidpred.models.building import build_encoder, build_part
from mmvidpred.models.disentangled import DisentangledPredictor
from mmvidpred.models.losses import AdversarialLoss
from mmvidpred.models.losses.adversarial import cross_entropy
from mmvidpred.models.parts import Critic, Distance, Features
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, take

FRAMES, TARGETS = range(2)  # streams of random numbers


@MODELS.register_module()
class DrNet(DisentangledPredictor[Features, Tensor]):
    """A content code that is constant in a clip, and a pose code that betrays no content.

    Args:
        scene_critic: Tells whether two poses come from one video; None switches it off.
        targets: Frames that the pixel losses draw from each clip.
    """

    terms = ('reconstruction', 'similarity', 'adversarial', 'scene_critic', 'latent', 'pixel')
    training_options = ('targets',)

    def __init__(
        self,
        content_encoder: dict,
        pose_encoder: dict,
        generator: dict,
        lstm: dict,
        scene_critic: dict | None,
        pixel_loss: dict,
        adversarial_loss: dict,
        targets: int = 1,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.targets = targets
        size, channels = self.clip.size, self.clip.channels
        self.content_encoder, content_shapes = build_encoder(content_encoder, channels, size)
        self.pose_encoder, (*_, pose) = build_encoder(pose_encoder, channels, size)
        self.generator = self.build_generator(generator, content_shapes, pose)
        self.lstm: PoseLSTM = build_part(lstm, code_shape=pose, content_shape=content_shapes[-1])
        self.scene_critic: Critic | None = self.optional_part(
            'scene_critic', scene_critic, code_shape=pose, codes=2
        )
        self.pixel_loss: Distance = build_part(pixel_loss)
        self.adversarial_loss: AdversarialLoss = build_part(adversarial_loss)

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        content = self.encode_content(context)
        poses = self._forecast(context, content, horizon)
        for piece in poses.split(self.piece_length(context), dim=1):
            yield self.decode(content, piece, context[:, -1])

    def encode_content(self, context: Tensor) -> Features:
        return self.content_encoder(context[:, -1])

    def encode_motion(self, context: Tensor, future: Tensor) -> Tensor:
        return codes_of(self.pose_encoder, future)

    def decode(self, content: Features, motion: Tensor, reference: Tensor) -> Tensor:
        return self.generator(content, motion, reference)

    def prepare(self, batch: Batch) -> Batch:
        if self.training and len(batch.context) < 2:
            raise UserError("DrNet's batch norm needs train_dataloader.batch_size of 2 or more")
        return super().prepare(batch)

    def _forecast(self, context: Tensor, content: Features, horizon: int) -> Tensor:
        return self.lstm(codes_of(self.pose_encoder, context), content[-1], horizon)[:, -horizon:]

    def _draw_times(self, batch: Batch) -> Tensor:
        """Different frames of each clip: one for its content, then those to reproduce."""
        length = batch.context.shape[1] + batch.future.shape[1]
        return batch.choose(1 + self.targets, length, FRAMES)

    def loss_reproduce(self, batch: Batch) -> Losses:
        times = self._draw_times(batch)
        frames = take(batch.frames, times)
        content, poses = self.content_encoder(frames[:, 0]), codes_of(self.pose_encoder, frames)
        reproduced = self.decode(content, poses[:, 1:], frames[:, 0])
        with torch.no_grad():
            other = self.content_encoder(frames[:, 1])[-1]
        losses = dict(
            reconstruction=self.pixel_loss(reproduced, batch.truth(reproduced, times[:, 1:])),
            similarity=F.mse_loss(content[-1].float(), other.float()),
        )
        if self.scene_critic is not None:
            losses['adversarial'] = cross_entropy(self.scene_critic(poses[:, 0], poses[:, 1]), 0.5)
        return losses

    def loss_critic(self, batch: Batch) -> Losses:
        poses = codes_of(self.pose_encoder, take(batch.frames, self._draw_times(batch)[:, :2]))
        assert self.scene_critic is not None
        first, second = poses.detach().unbind(1)
        loss = self.adversarial_loss.same_video(self.scene_critic, first, second, batch.video_ids)
        return dict(scene_critic=loss)

    def loss_forecast(self, batch: Batch) -> Losses:
        """The error of each next pose, given the true ones so far."""
        poses = codes_of(self.pose_encoder, batch.frames).detach().float()
        predicted = self.lstm(poses[:, :-1], self.encode_content(batch.context)[-1], 1)
        return dict(latent=F.mse_loss(predicted.float(), poses[:, 1:]))

    def loss_predict(self, batch: Batch) -> Losses:
        """The error of predicted frames; not in the paper."""
        horizon, content = batch.future.shape[1], self.encode_content(batch.context)
        steps = batch.choose(self.targets, horizon, TARGETS)
        poses = take(self._forecast(batch.context, content, horizon), steps)
        frames = self.decode(content, poses, batch.context[:, -1])
        truth = batch.truth(frames, batch.context.shape[1] + steps)
        return dict(pixel=self.pixel_loss(frames, truth))
