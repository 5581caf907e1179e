"""Distances that punish blur, between a prediction and its target, both ``... C H W``."""

from collections.abc import Sequence
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.lpips import LPIPS
from mmvidpred.registry import MODELS


@cache
def _network(folder: str | bool, device: torch.device) -> LPIPS:
    """Outside any model, so that no weight file holds it and no prediction downloads it."""
    return LPIPS.pretrained(folder).to(device)


@MODELS.register_module()
class LPIPSLoss(nn.Module):
    """LPIPS-VGG. Its weights are read when it is first used.

    Args:
        pretrained: True downloads them, and a name reads them from that folder.
        crop: The height and width of a window in the middle, to which it is kept for speed.
    """

    def __init__(self, pretrained: str | bool = True, crop: Sequence[int] | None = None) -> None:
        super().__init__()
        self.pretrained, self.crop = pretrained, crop

    def _window(self, frames: Tensor) -> Tensor:
        for axis, side in zip((-2, -1), self.crop or (), strict=False):
            side = min(side, frames.shape[axis])
            frames = frames.narrow(axis, (frames.shape[axis] - side) // 2, side)
        return frames.flatten(0, -4)

    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        lpips = _network(self.pretrained, prediction.device)
        return lpips.distance(*(lpips.embed(self._window(x)) for x in (prediction, target))).mean()


@MODELS.register_module()
class ContrastLoss(nn.Module):
    """Asks for as much fine contrast as the target has nearby, wherever exactly its edges lie.

    It needs no weights, and costs a hundredth of LPIPS.

    Args:
        patch: The side of the neighbourhoods.
        floor: Differences between neighbouring pixels hardly count below this.
    """

    def __init__(self, patch: int = 8, floor: float = 0.005) -> None:
        super().__init__()
        self.patch, self.floor = patch, floor

    def _contrast(self, frames: Tensor) -> Tensor:
        grey = frames.float().flatten(0, -4).mean(dim=1, keepdim=True)
        slopes = torch.cat([grey.diff(dim=2)[..., 1:], grey.diff(dim=3)[..., 1:, :]], dim=1)
        return (F.avg_pool2d(slopes.square(), self.patch) + self.floor**2).log() / 2

    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        return F.l1_loss(self._contrast(prediction), self._contrast(target))


@MODELS.register_module()
class SSIMLoss(nn.Module):
    """One minus SSIM's contrast and structure terms, on grey patches that do not overlap.

    It makes a faint texture's place count as much as a strong edge's.
    """

    def __init__(self, patch: int = 7) -> None:
        super().__init__()
        self.patch = patch

    def forward(self, prediction: Tensor, target: Tensor) -> Tensor:
        x, y = (frames.float().flatten(0, -4).mean(dim=1) for frames in (prediction, target))
        signals = torch.stack([x - y, x, y], dim=1)
        means, squares = (F.avg_pool2d(each, self.patch) for each in (signals, signals.square()))
        variances = squares - means.square()
        return (variances[:, 0] / (variances[:, 1:].sum(dim=1) + 0.03**2)).mean()
