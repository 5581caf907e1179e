"""Forecasters of vector codes."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mmvidpred.hardware import uncompiled
from mmvidpred.models.blocks import beside
from mmvidpred.registry import MODELS


class FullPrecisionLSTM(nn.LSTM):
    """A batch-first LSTM with forget bias 1, exempt from autocast.

    These are too small to gain from 16 bits, which some CPUs cannot run them in.
    """

    def __init__(self, inputs: int, hidden: int, layers: int, bidirectional: bool = False) -> None:
        super().__init__(inputs, hidden, layers, batch_first=True, bidirectional=bidirectional)
        for name, parameter in self.named_parameters():
            if name.startswith('bias_ih'):
                nn.init.ones_(parameter[hidden : 2 * hidden])

    @uncompiled  # PyTorch compiles no LSTM, and fails on a subclass of one
    def forward(self, steps: Tensor, state: tuple[Tensor, Tensor] | None = None) -> tuple:  # type: ignore[override]
        with torch.autocast(steps.device.type, enabled=False):
            return super().forward(steps.float(), state)


@MODELS.register_module()
class WindowLSTM(nn.Module):
    """SEE-Net's published predictor (eq. 1), from codes ``B window C`` to ``B horizon C``.

    Each step reads the whole window and emits one code, which replaces the oldest. As in
    the authors' code, the state carries over from one window to the next.
    """

    def __init__(
        self, code_shape: Sequence[int], window: int, hidden: int = 64, layers: int = 2
    ) -> None:
        super().__init__()
        self.lstm = FullPrecisionLSTM(code_shape[0], hidden, layers)
        self.out = nn.Linear(window * hidden, code_shape[0])

    def forward(self, codes: Tensor, horizon: int) -> Tensor:
        state, predicted = None, []
        for _ in range(horizon):
            outputs, state = self.lstm(codes, state)
            predicted.append(self.out(outputs.flatten(1)).tanh())
            codes = torch.cat([codes[:, 1:], predicted[-1][:, None]], dim=1)
        return torch.stack(predicted, dim=1)


@MODELS.register_module()
class PoseLSTM(nn.Module):
    """DrNet's predictor: the next pose, from the poses so far and the content."""

    def __init__(
        self,
        code_shape: Sequence[int],
        content_shape: Sequence[int],
        hidden: int = 256,
        layers: int = 2,
    ) -> None:
        super().__init__()
        self.embed = nn.Linear(code_shape[0] + content_shape[0], hidden)
        self.lstm = FullPrecisionLSTM(hidden, hidden, layers)
        self.out = nn.Linear(hidden, code_shape[0])

    def forward(self, poses: Tensor, content: Tensor, horizon: int) -> Tensor:
        """From ``B T C``, every next pose up to ``horizon`` steps on: ``B T+horizon-1 C``."""
        state, predicted = None, []
        for _ in range(horizon):
            outputs, state = self.lstm(self.embed(beside(content, poses)), state)
            predicted.append(self.out(outputs).tanh())
            poses = predicted[-1][:, -1:]
        return torch.cat(predicted, dim=1)
