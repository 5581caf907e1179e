"""The second halves of SEE-Net's auto-encoders: from a code to ``N C H W`` in about 0–1."""

from collections.abc import Sequence
from itertools import pairwise

import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.blocks import SLOPE, conv_block, init_convolutions, perceptron, resize, zeroed
from mmvidpred.models.displacement import SHIFT, cell_centres, in_float32
from mmvidpred.registry import MODELS


@MODELS.register_module()
class VectorDecoder(nn.Module):
    """SEE-Net's published decoder, the mirror of ``VectorEncoder``."""

    def __init__(
        self,
        code_shape: Sequence[int],
        channels: int,
        size: Sequence[int],
        widths: Sequence[int] = (128, 64, 32, 16),
        hidden: int = 1024,
        init_std: float = 1e-4,
    ) -> None:
        super().__init__()
        factor = 2 ** (len(widths) - 1)
        self.start = (widths[0], size[0] // factor, size[1] // factor)
        self.fc = perceptron([code_shape[0], hidden, widths[0] * self.start[1] * self.start[2]])
        self.convs = nn.Sequential(
            *(conv_block(a, b, 3, stride=2, norm='instance', up=True) for a, b in pairwise(widths)),
            nn.Conv2d(widths[-1], channels, 5, padding=2, padding_mode='reflect', bias=False),
        )
        init_convolutions(self.convs, init_std)

    def forward(self, code: Tensor) -> Tensor:
        maps = F.leaky_relu(self.fc(code), SLOPE).unflatten(1, self.start)
        return self.convs(maps).float().tanh() / 2 + 0.5


@MODELS.register_module()
class PatchDecoder(nn.Module):
    """Decodes a spatial code at its own size, then turns channels into pixels."""

    def __init__(
        self, code_shape: Sequence[int], channels: int, size: Sequence[int], width: int = 64
    ) -> None:
        super().__init__()
        patch_size = size[0] // code_shape[1]
        self.layers = nn.Sequential(
            conv_block(code_shape[0], width, 3),
            nn.Conv2d(width, channels * patch_size**2, 1),
            nn.PixelShuffle(patch_size),
        )

    def forward(self, code: Tensor) -> Tensor:
        return self.layers(code).float() + 0.5


@MODELS.register_module()
class DisplacementDecoder(nn.Module):
    """Decodes a displacement code, after moving what each cell holds to where it has gone."""

    def __init__(
        self, code_shape: Sequence[int], channels: int, size: Sequence[int], width: int = 32
    ) -> None:
        super().__init__()
        self.size = size
        self.embed = perceptron([code_shape[0] - 2, width, 1 + width // 2])
        self.layers = nn.Sequential(
            conv_block(width // 2, width, 3),
            zeroed(nn.Conv2d(width, 4 * channels, 1)),
            nn.PixelShuffle(2),
        )

    def forward(self, code: Tensor) -> Tensor:
        rows, columns = code.shape[-2:]
        cells = rearrange(code, 'n c h w -> n (h w) c')
        priority, features = self.embed(cells[..., 2:]).float().tensor_split([1], dim=-1)
        with in_float32(code.device):
            reached = cell_centres(rows, columns, code.device) + cells[..., SHIFT].detach()
            places = cell_centres(rows, columns, code.device, per_cell=2)
            # Up to a constant for each place, this is minus twice the squared distance.
            nearness = 4 * places @ reached.mT - 2 * reached.square().sum(-1)[:, None]
            maps = (nearness + priority.mT).softmax(-1) @ features
        maps = rearrange(maps, 'n (h w) c -> n c h w', h=2 * rows)
        return resize(self.layers(maps).float().contiguous(), self.size) + 0.5
