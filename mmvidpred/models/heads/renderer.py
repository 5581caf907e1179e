"""From the cells' displacements to a frame at the input's size."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mmvidpred.models.backbones.cell_motion import CellMotion
from mmvidpred.models.backbones.unet import UNet
from mmvidpred.models.blocks import box_blur, resize, warp, zeroed
from mmvidpred.models.history import squash
from mmvidpred.models.sampling import sample_bicubic, splat
from mmvidpred.registry import MODELS

FLOWS, COLOURS = 4, 8  # that a cell chooses among
BLURS = (2, 4, 8)  # in cells


def _at(maps: Tensor, flow: Tensor) -> Tensor:
    return warp(maps, flow[:, None])[:, 0]


@MODELS.register_module()
class FlowRenderer(nn.Module):
    """Turns the displacements into flow back from the future frame, and warps the last one by it.

    A U-Net mends that flow where things part or meet. Where it is unsure of a place, it fades
    the fine detail and mixes in coarse colours: blurred, from earlier frames, or as if the thing
    had gone slower or faster. Only the one warp is at full size.
    """

    def __init__(
        self,
        features: int,
        summary: int,
        horizon: int,
        widths: Sequence[int] = (16, 32, 48),
        depth: int = 1,
    ) -> None:
        super().__init__()
        self.outputs = [FLOWS, 2, 1, 1, COLOURS]
        self.unet = UNet(2 * features + 13, summary + horizon, widths, depth)
        self.head = zeroed(nn.Conv2d(widths[0], sum(self.outputs), 1))

    def forward(
        self,
        last: Tensor,
        motion: CellMotion,
        displacements: tuple[Tensor, Tensor],
        steps: Tensor,
    ) -> Tensor:
        """The frame ``B C H W``."""
        moved, camera = displacements
        now, steady = motion.colours[:, :3], -_at(camera, -camera)
        # Where nothing lands, the motion of what has left goes on, and draws the ground after it.
        trailing = steady + _at(camera - moved, steady)
        ones = torch.ones_like(motion.priority)
        landed = splat(torch.cat([-moved * motion.priority, motion.priority, ones], dim=1), moved)
        flow = (landed[:, :2] + 1e-3 * trailing) / (landed[:, 2:3] + 1e-3)
        nearby = box_blur(landed[:, :3], 4)  # fills the cracks between cells that part
        filled = (nearby[:, :2] + 1e-3 * trailing) / (nearby[:, 2:] + 1e-3)
        flow = filled.lerp(flow, landed[:, 3:].clamp(max=1))

        arrived = _at(torch.cat([now, motion.speed, motion.features], dim=1), flow)
        left = _at(torch.cat([now, motion.plate, motion.features], dim=1), steady)
        maps = [
            arrived[:, 4:],
            left[:, 6:],
            4 * arrived[:, :3] - 2,
            landed[:, 3:].clamp(max=3) - 1,
            squash(torch.cat([flow - steady, flow - trailing, steady], dim=1)) / 2,
            squash((flow - steady).abs().sum(dim=1, keepdim=True)) / 2,
            squash(16 * (left[:, :3] - arrived[:, :3]).abs().mean(dim=1, keepdim=True)),
            squash(16 * (left[:, 3:6] - arrived[:, :3]).abs().mean(dim=1, keepdim=True)),
        ]
        stacked = torch.cat(maps, dim=1).contiguous(memory_format=torch.channels_last)
        hidden = self.unet(stacked, torch.cat([motion.summary, steps.clamp(max=1)], dim=1))
        choice, nudge, unsure, fading, mixing = (
            self.head(hidden).float().contiguous().split(self.outputs, 1)
        )

        choice = (2 * choice).softmax(dim=1)
        options = torch.stack([flow, steady, trailing, box_blur(flow, 4)], dim=1)
        flow = (choice[:, :, None] * options).sum(dim=1) + nudge * (arrived[:, 3:4] + 0.01)

        plain, *earlier = _at(motion.colours, flow).split(3, dim=1)
        paces = warp(now, torch.stack([flow.lerp(steady, 0.4), flow.lerp(steady, -0.4)], dim=1))
        blurred = [box_blur(plain, cells) for cells in BLURS]
        colours = torch.stack([*blurred, *earlier, *paces.unbind(1), left[:, 3:6]], dim=1)
        unsure = (2 * unsure - 1).sigmoid()
        detail = 1 - unsure * (1.2 * (2 * fading - 1.6).sigmoid() - 0.2)
        coarse = (1 - detail) * plain + unsure * (
            mixing[:, :, None] * (colours - plain[:, None])
        ).sum(dim=1) / 2
        return self._enlarge(last, flow, detail, coarse)

    @staticmethod
    def _enlarge(last: Tensor, flow: Tensor, detail: Tensor, coarse: Tensor) -> Tensor:
        height, width = size = last.shape[-2:]
        rows, columns = flow.shape[-2:]
        if last.shape[1] == 1:
            coarse = coarse.mean(dim=1, keepdim=True)
        # One map at a time and in place, as each is 8 MB a channel at 1080p.
        across = torch.arange(width, device=last.device)
        down = torch.arange(height, device=last.device)[:, None]
        frame = sample_bicubic(
            last,
            resize(flow[:, :1] * (width / columns), size).add_(across)[:, 0],
            resize(flow[:, 1:] * (height / rows), size).add_(down)[:, 0],
        )
        return frame.mul_(resize(detail, size)).add_(resize(coarse, size))
