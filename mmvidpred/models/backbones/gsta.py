"""SimVP's translator of gated spatio-temporal attention (Tan et al., 2022)."""

from collections import OrderedDict
from itertools import pairwise

import torch
from mmcv.cnn.bricks import DropPath
from torch import Tensor, nn

from mmvidpred.models.backbones.depthwise import LargeDepthwise
from mmvidpred.registry import MODELS


class Gate(nn.Module):
    """``nn.GLU`` over the channels, which is slow when they are last in memory."""

    def forward(self, x: Tensor) -> Tensor:
        values, gates = x.chunk(2, dim=1)
        return values * gates.sigmoid()


class GatedAttentionBlock(nn.Module):
    """Two residual branches: a gated large kernel, and a perceptron with a depthwise layer."""

    def __init__(self, width: int, expansion: int, drop_path: float) -> None:
        super().__init__()
        hidden = width * expansion
        self.attention_norm = nn.BatchNorm2d(width)
        self.attention = nn.Sequential(
            nn.Conv2d(width, width, 1),
            nn.GELU(),
            LargeDepthwise(width, 5),
            LargeDepthwise(width, 7, dilation=3),
            nn.Conv2d(width, 2 * width, 1),
            Gate(),
            nn.Conv2d(width, width, 1),
        )
        self.perceptron = nn.Sequential(
            nn.BatchNorm2d(width),
            nn.Conv2d(width, hidden, 1),
            nn.Conv2d(hidden, hidden, 3, padding=1, groups=hidden),
            nn.GELU(),
            nn.Conv2d(hidden, width, 1),
        )
        self.scales = nn.Parameter(torch.full((2, width), 0.01))
        self.drop_path = DropPath(drop_path)

    def forward(self, x: Tensor) -> Tensor:
        first, second = self.scales[..., None, None].to(x.dtype)
        normed = self.attention_norm(x)
        x = torch.addcmul(x, first, self.drop_path(self.attention(normed) + normed))
        return torch.addcmul(x, second, self.drop_path(self.perceptron(x)))


@MODELS.register_module()
class GSTATranslator(nn.Sequential):
    """Maps the features of all context frames, stacked along the channels, to the future's.

    Args:
        width, depth: hid_T and N_T.
        drop_path: The rate of the last block; it rises evenly from zero.
    """

    def __init__(
        self,
        in_channels: int,
        width: int = 512,
        depth: int = 8,
        expansion: int = 8,
        drop_path: float = 0.0,
    ) -> None:
        layers: OrderedDict[str, nn.Module] = OrderedDict()
        widths = [in_channels, *[width] * (depth - 1), in_channels]
        for index, (source, target) in enumerate(pairwise(widths)):
            rate = drop_path * index / max(1, depth - 1)
            layers[f'block{index}'] = GatedAttentionBlock(source, expansion, rate)
            if source != target:
                layers[f'resize{index}'] = nn.Conv2d(source, target, 1)
        super().__init__(layers)
