"""SEE-Net's content consistency loss (eq. 2)."""

from torch import Tensor, nn

from mmvidpred.models.losses.adversarial import masked_mean
from mmvidpred.registry import MODELS


@MODELS.register_module()
class ConsistencyLoss(nn.Module):
    """Pulls codes of one clip together, and pushes those of other videos ``margin`` apart.

    ``(mean d² over positives + mean max(margin − d, 0)² over negatives) / 2``. A clip's
    negatives come from its neighbour in the batch, unless both show the same video.
    """

    def __init__(self, margin: float = 1.0) -> None:
        super().__init__()
        self.margin = margin

    def forward(self, first: Tensor, second: Tensor, video_ids: Tensor) -> Tensor:
        """Take the codes ``B pairs ...`` of each pair's two frames."""
        first, second = first.float().flatten(2), second.float().flatten(2)
        together = (first - second).square().sum(dim=2).mean()
        distance = ((first - second.roll(1, 0)).square().sum(dim=2) + 1e-7).sqrt()
        shortfall = (self.margin - distance).clamp(min=0).square()
        return (together + masked_mean(shortfall, video_ids != video_ids.roll(1))) / 2
