"""Small pieces that several networks use."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from einops import rearrange
from mmcv.cnn import ConvModule
from torch import Tensor, nn

from mmvidpred.errors import UserError
from mmvidpred.models.parts import Encoder

SLOPE = 0.2
BLOCK_GAIN = 4  # brings the contrast of a usual frame to about one, for networks with no norms
_NORMS = {
    'group': dict(type='GN', num_groups=8),
    'instance': dict(type='IN', affine=True),
    'batch': dict(type='BN'),
}


def conv_block(
    source: int, width: int, kernel: int, stride: int = 1, norm: str | None = None, up: bool = False
) -> nn.Module:
    """Convolution, norm and LeakyReLU(0.2), dividing the size by ``stride`` (``up``: times)."""
    transposed = dict(type='deconv', output_padding=kernel % 2 * (stride - 1))
    return ConvModule(
        source,
        width,
        kernel,
        stride,
        padding=(kernel - 1) // 2,
        conv_cfg=transposed if up else None,
        norm_cfg=_NORMS[norm] if norm else None,
        act_cfg=dict(type='LeakyReLU', negative_slope=SLOPE),
    )


def perceptron(widths: Sequence[int], slope: float = SLOPE) -> nn.Sequential:
    """Linear layers with LeakyReLU between them."""
    layers: list[nn.Module] = [nn.Linear(widths[0], widths[1])]
    for source, width in pairwise(widths[1:]):
        layers += [nn.LeakyReLU(slope), nn.Linear(source, width)]
    return nn.Sequential(*layers)


def zeroed[Layer: nn.Module](layer: Layer) -> Layer:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def init_convolutions(network: nn.Module, std: float) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
            nn.init.normal_(layer.weight, std=std)


def require_multiple(size: Sequence[int], factor: int) -> None:
    if any(side % factor for side in size):
        raise UserError(f'this model needs a size that is a multiple of {factor}, not {size}')


def patchify(images: Tensor, side: int) -> Tensor:
    """``pixel_unshuffle`` of images in 0–1, centred; written channels-last, it is far faster."""
    patches = rearrange(images, 'n c (h p) (w q) -> n h w (c p q)', p=side, q=side)
    return rearrange(2 * patches - 1, 'n h w c -> n c h w')


def unpatchify(patches: Tensor, side: int) -> Tensor:
    """Undo :func:`patchify`, for sequences ``B T C H W``."""
    return rearrange(patches, 'b t (c p q) h w -> b t c (h p) (w q)', p=side, q=side) / 2 + 0.5


class ResidualBlock(nn.Module):
    """Two 3×3 convolutions that start as the identity, and so need no norm."""

    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=dilation, dilation=dilation)
        self.second = zeroed(nn.Conv2d(width, width, 3, padding=1))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.second(F.leaky_relu_(self.first(x), SLOPE))


def over_time(network: Callable[[Tensor], Tensor], sequences: Tensor) -> Tensor:
    """Apply a network of single frames to ``B T ...``."""
    return network(sequences.flatten(0, 1)).unflatten(0, sequences.shape[:2])


def codes_of(encoder: Encoder, sequences: Tensor) -> Tensor:
    """Encode each step of ``B T C H W``, keeping only the codes."""
    return over_time(lambda frames: encoder(frames)[-1], sequences)


def add_per_clip(steps: Tensor, clips: Tensor) -> Tensor:
    """Add ``B ...`` to each time step of ``(B T) ...``."""
    return (steps.unflatten(0, (clips.shape[0], -1)) + clips[:, None]).flatten(0, 1)


def per_step(maps: Tensor, steps: int) -> Tensor:
    """Repeat ``B C H W`` for each time step, giving ``(B T) C H W``, channels-last."""
    return maps.movedim(1, 3)[:, None].expand(-1, steps, -1, -1, -1).flatten(0, 1).movedim(3, 1)


def repeated(clips: Tensor, times: int) -> Tensor:
    """Repeat each of ``B ...`` in a row; once needs no copy."""
    return clips[:, None].expand(-1, times, *clips.shape[1:]).flatten(0, 1)


def beside(content: Tensor, motion: Tensor) -> Tensor:
    """Join one content code ``B C ...`` to each of the motion codes ``B T M ...``."""
    repeated = content[:, None].expand(-1, motion.shape[1], *content.shape[1:])
    return torch.cat([repeated, motion], dim=2)


def resize(maps: Tensor, size: Sequence[int]) -> Tensor:
    if tuple(maps.shape[-2:]) == tuple(size):
        return maps
    return F.interpolate(maps, tuple(size), mode='bilinear')


def box_blur(maps: Tensor, side: int) -> Tensor:
    """Average squares of a ``side`` that divides ``N C H W``, and enlarge the result smoothly."""
    return F.interpolate(F.avg_pool2d(maps, side), scale_factor=float(side), mode='bilinear')


def spanning(count: int, device: torch.device) -> Tensor:
    """Even steps from -1 to 1. ``linspace`` would fix their number in an exported graph."""
    return torch.arange(count, device=device, dtype=torch.float32) / ((count - 1) / 2) - 1


def warp(image: Tensor, displacement: Tensor) -> Tensor:
    """Sample ``B C H W`` at each pixel plus ``B T 2 H W`` (dx, dy), giving ``B T C H W``.

    Always in float32: 16 bits cannot address fractions of a pixel.
    """
    steps, _, height, width = displacement.shape[1:]
    dx, dy = displacement.float().unbind(2)
    xs, ys = spanning(width, image.device), spanning(height, image.device)[:, None]
    grid = torch.stack([xs + dx * (2 / (width - 1)), ys + dy * (2 / (height - 1))], dim=-1)
    # The steps are stacked into one tall grid, which spares a copy of the image for each.
    tall = F.grid_sample(image.float(), grid.flatten(1, 2), 'bilinear', 'border', True)
    return tall.unflatten(2, (steps, height)).transpose(1, 2)
