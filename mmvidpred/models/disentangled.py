"""Predictors with a content code and motion codes."""

from abc import abstractmethod
from typing import Any

import torch
from torch import Tensor

from mmvidpred.models.building import Shape, build_part
from mmvidpred.models.parts import Features, Generator, Motion
from mmvidpred.models.predictor import BasePredictor


class DisentangledPredictor[ContentT: Features, MotionT: (Tensor, Motion)](BasePredictor):
    """Predicts motion codes and decodes them with one content code.

    ``mmvidpred analyze`` works on any subclass.
    """

    def build_generator(
        self, cfg: dict, content_shapes: list[Shape], motion_shape: Shape, **shapes: Any
    ) -> Generator:
        shapes.update(content_shapes=content_shapes, motion_shape=motion_shape, size=self.clip.size)
        return build_part(cfg, **shapes, channels=self.clip.channels)

    @abstractmethod
    def encode_content(self, context: Tensor) -> ContentT:
        """The content encoder's features, ending in the content code."""

    @abstractmethod
    def encode_motion(self, context: Tensor, future: Tensor) -> MotionT:
        """The true motion of each future frame. It sees them, so it is not for prediction."""

    @abstractmethod
    def decode(self, content: ContentT, motion: MotionT, reference: Tensor) -> Tensor:
        """Frames ``B T C H W`` from their motion; ``reference`` is the last context frame."""

    def render(self, context: Tensor, motion: MotionT) -> Tensor:
        """Frames that move a context's content as ``motion`` says, which may be another clip's."""
        return self.decode_in_pieces(self.encode_content(context), motion, context[:, -1])

    def decode_in_pieces(self, content: ContentT, motion: MotionT, reference: Tensor) -> Tensor:
        """Decode a few frames at a time, so that activations do not grow with the horizon."""
        steps, length = motion_codes(motion).shape[1], self.piece_length(reference)
        pieces = [motion[:, first : first + length] for first in range(0, steps, length)]
        return torch.cat([self.decode(content, piece, reference) for piece in pieces], dim=1)


def motion_codes(motion: Tensor | Motion) -> Tensor:
    """The method's own codes ``B T ...``, of what ``encode_motion`` returns."""
    return motion.codes if isinstance(motion, Motion) else motion
