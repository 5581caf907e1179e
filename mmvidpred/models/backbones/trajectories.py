"""Forecasting displacement codes: each cell continues its own trajectory."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import log

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.blocks import perceptron, zeroed
from mmvidpred.models.displacement import CENTRE, SHIFT, cell_centres, distances
from mmvidpred.models.forecasting import StepwiseForecaster
from mmvidpred.registry import MODELS

STEP_GAIN = 3  # brings a usual step, in cells, to about unit size
LOCALITIES = (0.2, 0.5, 1.0, 2.0)  # how fast each attention head's logits fall with distance


class CellAttention(nn.Module):
    """A transformer block over the cells ``B N C``, whose heads prefer nearby ones."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.out = nn.Linear(width, 3 * width), zeroed(nn.Linear(width, width))
        self.perceptron = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), zeroed(nn.Linear(2 * width, width))
        )
        self.locality = nn.Parameter(torch.tensor(LOCALITIES))

    def forward(self, x: Tensor, apart: Tensor) -> Tensor:
        projected = self.project(F.rms_norm(x, x.shape[-1:]))
        query, key, value = rearrange(projected, 'b n (z h c) -> z b h n c', z=3, h=len(LOCALITIES))
        logits = query @ key.mT / query.shape[-1] ** 0.5 - self.locality[:, None, None] * apart
        x = x + self.out(rearrange(logits.softmax(-1) @ value, 'b h n c -> b n (h c)'))
        return x + self.perceptron(F.rms_norm(x, x.shape[-1:]))


@MODELS.register_module()
class TrajectoryLSTM(StepwiseForecaster):
    """A ConvLSTM with 1×1 kernels that feeds its outputs back (MSnet, eq. 11–12).

    Between reading and forecasting, the cells attend to each other, and so can agree on which of
    them move as one thing. Untrained, a cell goes straight on at half its last speed.
    """

    def __init__(self, code_shape: Sequence[int], hidden: int = 64, attention: int = 2) -> None:
        super().__init__()
        self.embed = perceptron([code_shape[0] + 4, hidden, hidden])
        self.cell = nn.LSTMCell(hidden, hidden)
        self.from_state = nn.Linear(2 * hidden, hidden)
        self.attention = nn.ModuleList(CellAttention(hidden) for _ in range(attention))
        self.to_state = zeroed(nn.Linear(hidden, 2 * hidden + 4))
        self.out = zeroed(nn.Linear(hidden, code_shape[0] + 2))

    def steps(self, codes: Tensor) -> Iterator[Tensor]:
        clips, _, _, rows, columns = codes.shape
        cells = cell_centres(rows, columns, codes.device)
        seen = rearrange(codes.float(), 'b t c h w -> t b (h w) c')

        def embed(code: Tensor, step: Tensor) -> Tensor:
            shift, place = code[..., SHIFT], cells + code[..., SHIFT] + code[..., CENTRE]
            inputs = torch.cat([shift / 2, code[..., 2:], place, STEP_GAIN * step], dim=-1)
            return self.embed(inputs).flatten(-3, -2)

        steps = seen[..., SHIFT].diff(dim=0, prepend=seen[:1, ..., SHIFT])
        state = None
        for inputs in embed(seen, steps).unbind():
            state = self.cell(inputs, state)
        assert state is not None
        x, apart = (
            self.from_state(torch.cat(state, -1)).unflatten(0, (clips, -1)),
            distances(cells, cells),
        )
        for block in self.attention:
            x = block(x, apart)
        agreed, gain, nudge = self.to_state(x).tensor_split([-4, -2], dim=-1)
        hidden, memory = agreed.flatten(0, 1).chunk(2, dim=-1)
        state = state[0] + hidden, state[1] + memory
        step = velocity = steps[-2:].mean(0) * (0.5 + gain.float()) + nudge.float() / 4

        last, shift = seen[-1], torch.zeros_like(velocity)
        code = torch.cat([shift, last[..., 2:]], dim=-1)
        for ahead in count(1):
            state = self.cell(embed(code, step), state)
            outputs = self.out(state[0]).float().unflatten(0, (clips, -1))
            gain, nudge, uncertainty, rest = outputs.tensor_split([2, 4, 5], dim=-1)
            step = velocity * (1 + gain) + nudge / 4
            shift = shift + step
            changes = torch.cat([uncertainty + 0.3 * log(ahead), rest], dim=-1)
            code = torch.cat([shift, last[..., 2:] + changes], dim=-1)
            yield rearrange(code, 'b (h w) c -> b c h w', h=rows)
