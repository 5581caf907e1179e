"""Convolutional LSTMs (Shi et al., 2015)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from mmvidpred.models.blocks import zeroed
from mmvidpred.models.forecasting import StepwiseForecaster
from mmvidpred.registry import MODELS

State = list[tuple[Tensor, Tensor]]


class ConvLSTMStack(nn.Module):
    """Layers of ConvLSTM cells without peepholes, advanced one time step a call."""

    def __init__(
        self, in_channels: int, widths: Sequence[int], kernel: int = 3, bias: bool = True
    ) -> None:
        super().__init__()
        self.widths = widths
        self.gates = nn.ModuleList()
        for source, width in pairwise([in_channels, *widths]):
            gates = nn.Conv2d(source + width, 4 * width, kernel, padding=kernel // 2, bias=bias)
            if gates.bias is not None:
                nn.init.ones_(gates.bias[:width])  # start by remembering
            self.gates.append(gates)

    def forward(self, x: Tensor, state: State | None) -> tuple[Tensor, State]:
        if state is None:
            blanks = [
                x.new_zeros(x.shape[0], *x.shape[2:], width).movedim(3, 1) for width in self.widths
            ]
            state = [(blank, blank) for blank in blanks]
        following = []
        for gates, (hidden, cell) in zip(self.gates, state, strict=True):
            # One sigmoid over all four is much faster than on slices; 2σ(2z) − 1 is tanh(z).
            opened = gates(torch.cat([x, hidden], dim=1)).sigmoid_()
            forget, write, read, candidate = opened.chunk(4, dim=1)
            cell = torch.addcmul(forget * cell - write, write, candidate, value=2)
            x = read * cell.tanh()
            following.append((x, cell))
        return x, following


@MODELS.register_module()
class ConvLSTMForecaster(StepwiseForecaster):
    """Reads codes ``B T C H W``, then feeds its own outputs back (MSnet, eq. 11–12).

    Args:
        residual: Predict the change of the code, and so start from "nothing changes".
    """

    def __init__(
        self, code_shape: Sequence[int], widths: Sequence[int] = (64, 64), residual: bool = False
    ) -> None:
        super().__init__()
        self.cells = ConvLSTMStack(code_shape[0], widths)
        self.out = nn.Conv2d(widths[-1], code_shape[0], 1)
        self.residual = residual
        if residual:
            zeroed(self.out)

    def steps(self, codes: Tensor) -> Iterator[Tensor]:
        *earlier, code = codes.unbind(1)
        state = None
        for seen in earlier:
            _, state = self.cells(seen, state)
        while True:
            hidden, state = self.cells(code, state)
            change = self.out(hidden)
            code = (code + change).clamp(-1, 1) if self.residual else change.tanh()
            yield code
