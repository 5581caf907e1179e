"""TrajGRU: Shi et al., *Deep Learning for Precipitation Nowcasting*, NeurIPS 2017."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import (
    SLOPE,
    conv_block,
    patchify,
    require_multiple,
    spanning,
    unpatchify,
    warp,
    zeroed,
)
from mmvidpred.models.building import build_part
from mmvidpred.models.forecasting import stack_in_pieces
from mmvidpred.models.parts import Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import MAX_SIDE, Batch, check_range


class TrajGRUCell(nn.Module):
    """A GRU in which each place chooses the ``links`` places whose state it reads."""

    def __init__(
        self, in_channels: int, width: int, links: int, flow_width: int, kernel: int
    ) -> None:
        super().__init__()
        self.flows = nn.Sequential(
            nn.Conv2d(in_channels + width, flow_width, kernel, padding=kernel // 2),
            nn.LeakyReLU(SLOPE),
            zeroed(nn.Conv2d(flow_width, 2 * links, kernel, padding=kernel // 2)),
        )
        self.from_links = nn.Conv2d(links * width, 3 * width, 1)
        self.from_input = nn.Conv2d(in_channels, 3 * width, 3, padding=1) if in_channels else None

    def forward(self, x: Tensor | None, state: Tensor) -> Tensor:
        flows = self.flows(state if x is None else torch.cat([x, state], dim=1))
        linked = warp(state, -flows.unflatten(1, (-1, 2))).flatten(1, 2)
        reset, keep, carried = self.from_links(linked).chunk(3, dim=1)
        given = self.from_input(x).chunk(3, dim=1) if self.from_input else (0, 0, 0)
        candidate = F.leaky_relu(given[2] + (given[0] + reset).sigmoid() * carried, SLOPE)
        return candidate + (given[1] + keep).sigmoid() * (state - candidate)


@MODELS.register_module()
class TrajGRU(BasePredictor):
    """An encoder of ever coarser cells hands its states to a forecaster that runs the other way.

    Args:
        widths: Of the cells, each at half the size of the one before.
        stem: The width of the layers beside the frames.
        links, flow_width, kernel: L, and the network that places the links.
        coordinates: Show each pixel where it is.
        patch_size: First turn patches of this side into channels; not as published.
        residual: Predict the change from the frame before; not as published.
    """

    terms = ('pixel',)
    convolutional = True

    def __init__(
        self,
        pixel_loss: dict,
        widths: Sequence[int] = (64, 96, 96),
        stem: int = 16,
        links: int = 13,
        flow_width: int = 32,
        kernel: int = 5,
        coordinates: bool = True,
        patch_size: int = 1,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        require_multiple(self.clip.size, patch_size * 2 ** (len(widths) - 1))
        check_range('size', min(self.clip.size), patch_size * 2 ** len(widths), MAX_SIDE)
        self.widths, self.coordinates = widths, coordinates
        self.patch_size, self.residual = patch_size, residual
        patch, cell = self.clip.channels * patch_size**2, (links, flow_width, kernel)
        finer = [stem, *widths[:-1]]
        self.down = nn.ModuleList([conv_block(patch + 3 * coordinates, stem, 3)])
        self.down.extend(conv_block(width, width, 3, stride=2) for width in widths[:-1])
        self.encoder = nn.ModuleList(
            TrajGRUCell(source, width, *cell) for source, width in zip(finer, widths, strict=True)
        )
        self.forecaster = nn.ModuleList(
            TrajGRUCell(source, width, *cell) for source, width in pairwise([0, *widths[::-1]])
        )
        self.up = nn.ModuleList(conv_block(w, w, 4, stride=2, up=True) for w in widths[:0:-1])
        out = nn.Conv2d(stem, patch, 1)
        head = conv_block(widths[0], stem, 3), conv_block(stem, stem, 3)
        self.up.append(nn.Sequential(*head, zeroed(out) if residual else out))
        self.pixel_loss: Distance = build_part(pixel_loss)

    def _located(self, patches: Tensor) -> Tensor:
        """With each place's coordinates, and ones, which show where the padding begins."""
        axes = (spanning(side, patches.device) for side in patches.shape[2:])
        down, across = torch.meshgrid(*axes, indexing='ij')
        planes = torch.stack([down, across, torch.ones_like(down)])
        return torch.cat([patches, planes.expand(patches.shape[0], -1, -1, -1)], dim=1)

    def _unroll(self, context: Tensor) -> Iterator[Tensor]:
        states: list[Tensor] = []
        for frame in context.unbind(1):
            last = patchify(frame, self.patch_size)
            x = self._located(last) if self.coordinates else last
            for level, (down, cell) in enumerate(zip(self.down, self.encoder, strict=True)):
                x = down(x)
                if level == len(states):
                    states.append(torch.zeros_like(x[:, :1]).expand(-1, self.widths[level], -1, -1))
                x = states[level] = cell(x, states[level])
        states.reverse()
        while True:
            above: Any = None
            for level, (cell, up) in enumerate(zip(self.forecaster, self.up, strict=True)):
                states[level] = cell(above, states[level])
                above = up(states[level])
            last = 2 * above.float() + (last if self.residual else -1)  # patches span -1…1
            yield last

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        for patches in stack_in_pieces(self._unroll(context), horizon, self.piece_length(context)):
            yield unpatchify(patches, self.patch_size)

    def loss_main(self, batch: Batch) -> Losses:
        predicted = self.extrapolate(batch.context, batch.future.shape[1])
        return dict(pixel=self.pixel_loss(predicted, batch.truth(predicted)))
