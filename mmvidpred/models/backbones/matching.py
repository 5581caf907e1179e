"""A motion encoder that compares two frames by learned features."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.blocks import (
    SLOPE,
    ResidualBlock,
    add_per_clip,
    conv_block,
    patchify,
    require_multiple,
    zeroed,
)
from mmvidpred.models.displacement import FIXED_CHANNELS, cell_centres, distances, in_float32
from mmvidpred.registry import MODELS
from mmvidpred.structures import check_range

KEY_CHANNELS = 32
SHARPNESS = 24  # of the softmax over cosine similarities, at first
CLUES = 8  # numbers that the matching gives for each cell


@MODELS.register_module()
class MatchingEncoder(nn.Module):
    """Gives a displacement code for a pair of frames, stacked along the channels.

    Each cell of the first frame attends to all of the second, and so finds where it went, however
    far. A small network then corrects that and says how sure it is. Nothing supervises the
    features but the frames that the generator makes from the code.

    Args:
        cell: Side of the code's cells in pixels.
        locality: By how much a match's logit falls for each cell of distance.
    """

    def __init__(
        self,
        in_channels: int,
        size: Sequence[int],
        cell: int = 8,
        code_channels: int = 8,
        width: int = 32,
        dilations: Sequence[int] = (1, 2),
        locality: float = 1.0,
    ) -> None:
        super().__init__()
        require_multiple(size, cell)
        check_range('code_channels', code_channels, FIXED_CHANNELS, 1024)
        self.cell, self.locality = cell, locality
        self.features = nn.Sequential(
            conv_block(in_channels // 2 * (cell // 2) ** 2, width, 3),
            *(ResidualBlock(width, dilation) for dilation in dilations),
        )
        self.key = nn.Conv2d(width, KEY_CHANNELS, 1)
        self.offset = zeroed(nn.Conv2d(width, 2, 1))
        self.query = zeroed(nn.Conv2d(width, KEY_CHANNELS, 4, 2, 1))
        self.sharpness = nn.Parameter(torch.zeros(1))
        self.from_reference = nn.Conv2d(width, width, 4, 2, 1)
        self.from_clues = nn.Conv2d(CLUES, width, 3, padding=1)
        self.correct = nn.Sequential(
            ResidualBlock(width), zeroed(nn.Conv2d(width, 1 + code_channels, 1))
        )

    def forward(self, pairs: Tensor) -> tuple[Tensor, ...]:
        reference, other = pairs.chunk(2, dim=1)
        return (self.relate(reference, other[:, None])[:, 0],)

    def relate(self, reference: Tensor, frames: Tensor) -> Tensor:
        """Codes from ``B C H W`` to each of ``B T C H W``, encoding the reference only once."""
        clips = reference.shape[0]
        every = torch.cat([reference[:, None], frames], dim=1).flatten(0, 1)
        features = self.features(patchify(every, self.cell // 2)).unflatten(0, (clips, -1))
        change = (frames - reference[:, None]).abs().mean(2, keepdim=True).flatten(0, 1)
        change = 4 * F.avg_pool2d(change, self.cell)
        matches = rearrange(self._match(features), 'b t (h w) c -> (b t) c h w', h=change.shape[2])
        shift, deviation, centre, _ = matches.split(2, dim=1)

        clues = self.from_clues(torch.cat([shift / 2, matches[:, 2:], change], dim=1))
        x = F.leaky_relu(add_per_clip(clues, self.from_reference(features[:, 0])), SLOPE)
        trust, nudge, uncertainty, recentre, free = (
            self.correct(x).float().tensor_split([1, 3, 4, 6], dim=1)
        )
        # Untrained, the match is taken as it is.
        shift = shift * (2 * trust + 2).sigmoid() / torch.tensor(2.0).sigmoid() + nudge / 4
        code = [shift, uncertainty + deviation.mean(1, keepdim=True), centre + recentre, free]
        return torch.cat(code, dim=1).unflatten(0, (clips, -1))

    def _match(self, features: Tensor) -> Tensor:
        """From ``B 1+T C h w``, each cell's shift, its deviation, its centre and its likeness."""
        clips, rows, columns = features.shape[0], features.shape[3] // 2, features.shape[4] // 2
        keys, offsets = self.key(features.flatten(0, 1)), self.offset(features.flatten(0, 1))
        keys = keys - keys.mean((2, 3), keepdim=True)
        queries = F.avg_pool2d(keys.unflatten(0, (clips, -1))[:, 0], 2) + self.query(features[:, 0])
        keys, offsets = (
            rearrange(x, '(b t) c h w -> b t (h w) c', b=clips) for x in (keys, offsets)
        )
        with in_float32(features.device):
            keys = keys * (keys.float().square().sum(-1, keepdim=True) + 1e-8).rsqrt()
            queries = F.normalize(rearrange(queries.float(), 'b c h w -> b 1 (h w) c'), dim=-1)
            cells = cell_centres(rows, columns, features.device)
            places = cell_centres(rows, columns, features.device, per_cell=2)
            nearness = -self.locality * distances(cells, places)
            places = places + offsets.float()
            # The fused kernel wants values as wide as the keys; the rest carry the keys back.
            values = torch.cat([places, places.square(), keys[..., 4:]], dim=-1)
            scaled = (queries * (SHARPNESS * (3 * self.sharpness).exp())).expand(
                -1, keys.shape[1], -1, -1
            )
            found = F.scaled_dot_product_attention(scaled, keys, values, nearness, scale=1.0)
            place, square, key = found.tensor_split([2, 4], dim=-1)
            deviation = ((square - place.square()).clamp(min=0) + 0.01).sqrt()
            likeness = 3 * (key * queries[..., 4:]).sum(-1, keepdim=True)
            # Measured from where a cell finds itself, the shift between equal frames is zero.
            shift, centre = place[:, 1:] - place[:, :1], place[:, :1] - cells
            mismatch = likeness[:, 1:] - likeness[:, :1]
            return torch.cat([shift, deviation[:, 1:], centre.expand_as(shift), mismatch], dim=-1)
