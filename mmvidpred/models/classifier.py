"""The action classifier behind the inception score."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.base import BaseVideoModel, Losses
from mmvidpred.models.building import build_encoder
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch, VideoSample

DIFFERENCE_GAIN = 4


@MODELS.register_module()
class ActionClassifier(BaseVideoModel):
    """Names the action in ``context`` frames, from the differences between them.

    Seeing no still frame, it cannot tell actions apart by person or background.
    """

    terms = ('classification',)

    def __init__(
        self, backbone: dict, classes: int, label: str = 'action', **clip_args: Any
    ) -> None:
        super().__init__(**clip_args)
        inputs = (self.clip.context - 1) * self.clip.channels
        self.backbone, shapes = build_encoder(backbone, inputs, self.clip.size)
        self.head = nn.Linear(2 * shapes[-1][0], classes)
        self.label = label

    def infer(self, context: Tensor, batch: Batch | None = None) -> Tensor:
        """Logits ``B classes``."""
        differences = 0.5 + DIFFERENCE_GAIN * context.diff(dim=1).flatten(1, 2)
        code = self.backbone(differences)[-1]
        return self.head(torch.cat([code.mean((2, 3)), code.amax((2, 3))], dim=1))

    def pack(self, output: Tensor, context: Tensor, batch: Batch | None) -> list[VideoSample]:
        samples = [VideoSample(pred_label=label) for label in output.argmax(dim=1)]
        if batch is not None:
            for sample, label in zip(samples, batch.labels[self.label], strict=True):
                sample.gt_label = label
        return samples

    def loss_main(self, batch: Batch) -> Losses:
        logits, labels = self.infer(batch.context), batch.labels[self.label]
        return dict(classification=F.cross_entropy(logits, labels, label_smoothing=0.05))
