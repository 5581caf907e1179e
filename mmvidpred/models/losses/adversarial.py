"""Losses of discriminators and of those who oppose them."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.parts import Critic
from mmvidpred.registry import MODELS


def masked_mean(values: Tensor, mask: Tensor | None) -> Tensor:
    """The mean over the clips ``B ...`` where ``mask`` holds; zero if it never does."""
    if mask is None:
        return values.mean()
    return (values.reshape(len(mask), -1).mean(dim=1) * mask).sum() / mask.sum().clamp(min=1)


def cross_entropy(logits: Tensor, target: float, mask: Tensor | None = None) -> Tensor:
    """Binary cross-entropy of logits against one probability."""
    targets = torch.full_like(logits, target, dtype=torch.float32)
    each = F.binary_cross_entropy_with_logits(logits.float(), targets, reduction='none')
    return masked_mean(each, mask)


@MODELS.register_module()
class AdversarialLoss(nn.Module):
    """The cross-entropy GAN loss, on logits.

    Args:
        smoothing: The discriminator aims at ``1 − smoothing`` and ``smoothing``.
    """

    def __init__(self, smoothing: float = 0.0) -> None:
        super().__init__()
        self.smoothing = smoothing

    def real(self, logits: Tensor) -> Tensor:
        return cross_entropy(logits, 1 - self.smoothing)

    def fake(self, logits: Tensor, mask: Tensor | None = None) -> Tensor:
        return cross_entropy(logits, self.smoothing, mask)

    def forward(self, real: Tensor, fake: Tensor, fake_mask: Tensor | None = None) -> Tensor:
        """The discriminator's ``−log D(real) − log(1 − D(fake))``."""
        return self.real(real) + self.fake(fake, fake_mask)

    def same_video(
        self, critic: Critic, first: Tensor, second: Tensor, video_ids: Tensor
    ) -> Tensor:
        """The loss of a critic that tells whether two codes come from one video.

        Each clip's fake pair takes ``second`` from its neighbour in the batch, unless both
        show the same video.
        """
        others = second.contiguous().roll(1, 0)  # torch.compile misreads a channels-last roll
        return self(critic(first, second), critic(first, others), video_ids != video_ids.roll(1))

    def deceive(self, fake: Tensor) -> Tensor:
        """The generator's ``−log D(fake)``."""
        return cross_entropy(fake, 1.0)

    def confuse(self, logits: Tensor) -> Tensor:
        """``−log p − log(1 − p)``, which is least (2 ln 2) when the critic cannot decide."""
        return 2 * cross_entropy(logits, 0.5)
