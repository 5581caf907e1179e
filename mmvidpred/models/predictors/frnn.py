"""fRNN: Oliu et al., *Folded Recurrent Neural Networks for Future Video Prediction*, ECCV 2018."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import patchify, require_multiple, unpatchify
from mmvidpred.models.building import build_part
from mmvidpred.models.forecasting import stack_in_pieces
from mmvidpred.models.parts import Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


class ConvGRUCell(nn.Module):
    def __init__(self, in_channels: int, width: int, kernel: int) -> None:
        super().__init__()
        self.gates = nn.Conv2d(in_channels + width, 2 * width, kernel, padding=kernel // 2)
        self.candidate = nn.Conv2d(in_channels + width, width, kernel, padding=kernel // 2)

    def forward(self, x: Tensor, state: Tensor) -> Tensor:
        reset, update = self.gates(torch.cat([x, state], dim=1)).sigmoid_().chunk(2, dim=1)
        candidate = self.candidate(torch.cat([x, reset * state], dim=1)).tanh()
        return state + update * (candidate - state)


class TiedConvolution(nn.Module):
    """A tanh layer that decodes with its own kernel, transposed."""

    def __init__(self, source: int, width: int, kernel: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(source, width, kernel, padding=kernel // 2)
        self.decoder_bias = nn.Parameter(torch.zeros(source))

    def forward(self, x: Tensor) -> Tensor:
        return self.conv(x).tanh()

    def decode(self, x: Tensor) -> Tensor:
        padding = self.conv.kernel_size[0] // 2
        return F.conv_transpose2d(x, self.conv.weight, self.decoder_bias, padding=padding).tanh()


@MODELS.register_module()
class FRNN(BasePredictor):
    """Layers of two GRUs: one updates the layer's state from its input, the other the reverse.

    The context runs only upwards and the prediction only downwards, so no frame is fed back.

    Args:
        stem, stem_kernel: Of the convolutions beside the frames.
        widths, kernels: Of each scale, which max-pools and has ``depth`` layers.
        patch_size: First turn patches of this side into channels; not as published.
        residual: Add what changes in the decoded frames to the last one seen; not as published.
    """

    terms = ('pixel',)
    convolutional = True

    def __init__(
        self,
        pixel_loss: dict,
        stem: Sequence[int] = (32, 64),
        stem_kernel: int = 5,
        widths: Sequence[int] = (128, 256, 512, 256),
        kernels: Sequence[int] = (5, 5, 3, 3),
        depth: int = 2,
        patch_size: int = 1,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        require_multiple(self.clip.size, patch_size * 2 ** len(widths))
        self.depth, self.patch_size, self.residual = depth, patch_size, residual
        sources = [self.clip.channels * patch_size**2, *stem]
        self.stem = nn.ModuleList(TiedConvolution(*pair, stem_kernel) for pair in pairwise(sources))
        self.widths = [width for width in widths for _ in range(depth)]
        layers = list(enumerate(pairwise([stem[-1], *self.widths])))
        self.upward = nn.ModuleList(ConvGRUCell(a, b, kernels[i // depth]) for i, (a, b) in layers)
        self.downward = nn.ModuleList(
            ConvGRUCell(b, a, kernels[i // depth]) for i, (a, b) in layers
        )
        self.pixel_loss: Distance = build_part(pixel_loss)

    def _encode(self, context: Tensor) -> tuple[list[Tensor], Tensor]:
        """Each layer's last input, and the top one's state."""
        states: list[Tensor] = []
        for frame in context.unbind(1):
            x, inputs = patchify(frame, self.patch_size), []
            for layer in self.stem:
                x = layer(x)
            for index, cell in enumerate(self.upward):
                inputs.append(x if index % self.depth else F.max_pool2d(x, 2))
                if index == len(states):
                    blank = torch.zeros_like(inputs[-1][:, :1])
                    states.append(blank.expand(-1, self.widths[index], -1, -1))
                x = states[index] = cell(inputs[-1], states[index])
        return inputs, x

    def _decode(self, lowest: Tensor) -> Tensor:
        x = F.interpolate(lowest, scale_factor=2.0)
        layer: Any
        for layer in reversed(self.stem):
            x = layer.decode(x)
        return x.float()

    def _unroll(self, context: Tensor) -> Iterator[Tensor]:
        inputs, top = self._encode(context)
        lost: Tensor | int = 0
        if self.residual:
            lost = patchify(context[:, -1], self.patch_size) - self._decode(inputs[0])
        while True:
            x = top
            for index in reversed(range(len(inputs))):
                x = inputs[index] = self.downward[index](x, inputs[index])
                if index and not index % self.depth:
                    x = F.interpolate(x, scale_factor=2.0)
            yield self._decode(x) + lost
            top = self.upward[-1](inputs[-1], top)

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        for patches in stack_in_pieces(self._unroll(context), horizon, self.piece_length(context)):
            yield unpatchify(patches, self.patch_size)

    def loss_main(self, batch: Batch) -> Losses:
        predicted = self.extrapolate(batch.context, batch.future.shape[1])
        return dict(pixel=self.pixel_loss(predicted, batch.truth(predicted)))
