"""What `anyvideo` keeps of the frames that it has seen, and the evidence that it draws from it."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor

from mmvidpred.models.blocks import box_blur, warp
from mmvidpred.models.camera import affine_flow, fit_camera
from mmvidpred.models.flow.coarse import GRID_MULTIPLE

CUT = 0.45  # ordinary neighbours have a likeness above 0.8, and unrelated frames below 0.3
CLEAR_CHANGE = 0.18  # of the contrast nearby; a cell that changes less has hardly moved
CREEP = 0.1  # cells a frame, which need not show as a change


@dataclass
class History:
    """Earlier frames are kept only as cells, so a stream's memory and work stay small.

    Attributes:
        last: ``B C H W``, the last frame at its own size.
        grey: ``B 2 2h 2w``, the last two frames at two pixels to a cell's side.
        colours: ``B T 3 h w``, oldest first.
        flow: ``B T-1 2 h w`` in cells, from each frame back to the one before.
        known: ``B T-1``; 0 for flows that only pad a short context.
    """

    last: Tensor
    grey: Tensor
    colours: Tensor
    flow: Tensor
    known: Tensor

    @classmethod
    def standing(cls, frame: Tensor, picture: Tensor, length: int) -> History:
        """Of a first frame, with its shrunk ``picture``, as if it had stood for ``length``."""
        colours = to_cells(picture)[:, None].expand(-1, length, 3, -1, -1)
        flow = torch.zeros_like(colours[:, 1:, :2])
        grey = picture.mean(dim=1, keepdim=True).expand(-1, 2, -1, -1)
        return cls(frame, grey, colours, flow, flow[:, :, 0, 0, 0])

    def followed_by(self, frame: Tensor, picture: Tensor, flow: Tensor) -> History:
        """Move on by one frame; after a cut, forget the earlier ones."""

        def shifted(past: Tensor, latest: Tensor) -> Tensor:
            return torch.cat([past[:, 1:], latest[:, None]], dim=1)

        fresh = History.standing(frame, picture, self.colours.shape[1])
        goes_on = _likeness(self.colours[:, -1], fresh.colours[:, -1], flow) > CUT
        moved = (
            shifted(self.grey, picture.mean(dim=1)),
            shifted(self.colours, fresh.colours[:, -1]),
            shifted(self.flow, flow),
            shifted(self.known, torch.ones_like(self.known[:, 0])),
        )
        pairs = zip(moved, (fresh.grey, fresh.colours, fresh.flow, fresh.known), strict=True)
        return History(
            frame, *(old.where(goes_on.view(-1, *[1] * (old.ndim - 1)), new) for old, new in pairs)
        )

    def keeping(self, flows: Tensor) -> History:
        """As if each clip's context had held only its last ``flows`` (``B``) and one frame more."""
        times = torch.arange(self.colours.shape[1], device=flows.device)
        first = (self.flow.shape[1] - flows)[:, None]
        known = self.known * (times[:-1] >= first)
        clips = torch.arange(len(flows), device=flows.device)[:, None]
        colours = self.colours[clips, times.maximum(first)]
        return History(
            self.last, self.grey, colours, self.flow * known[..., None, None, None], known
        )


def _likeness(before: Tensor, now: Tensor, flow: Tensor) -> Tensor:
    """``B``: how well the flow carries one frame's detail onto the next's. Plain ones are alike."""
    pair = [warp(before.mean(dim=1, keepdim=True), flow[:, None])[:, 0], now.mean(1, keepdim=True)]
    first, second = (grey - box_blur(grey, GRID_MULTIPLE) for grey in pair)
    energy = (first.square() + second.square()).mean(dim=(1, 2, 3))
    return 1 - (first - second).square().mean(dim=(1, 2, 3)) / (energy + 1e-4)


def to_cells(pictures: Tensor) -> Tensor:
    """Average each 2×2 pixels of ``... H W``."""
    rows = pictures[..., 0::2, :] + pictures[..., 1::2, :]
    return (rows[..., 0::2] + rows[..., 1::2]) / 4


def squash(values: Tensor) -> Tensor:
    """About a signed square root, so that a network can tell both small and large speeds apart."""
    return values * (values.abs() + 0.05).rsqrt()


def _mismatch(first: Tensor, second: Tensor) -> Tensor:
    """How much colours ``... C h w`` differ, on a scale that suits a network."""
    return squash(16 * (first - second).abs().mean(dim=-3))


@dataclass
class Evidence:
    """The past of each cell of the last frame. Along K, the latest comes first.

    Attributes:
        velocities: ``B K 2 h w``, of the point that is now in the cell.
        camera: ``B K 2 3``, the affine velocity of most of the frame.
        camera_velocities: ``B K 2 h w``, the same for each cell.
        colours: ``B 9 h w``, that point's: now, a frame before, and its earlier mean.
        steadied: ``B K 3 h w``, earlier frames without the camera's motion.
        trust: ``B 3K``; whether each flow is known, and how well it explains its frames.
        maps: ``B count_maps(K) h w``, all of it as a network's input.
    """

    velocities: Tensor
    camera: Tensor
    camera_velocities: Tensor
    colours: Tensor
    steadied: Tensor
    trust: Tensor
    maps: Tensor

    @staticmethod
    def count_maps(flows: int) -> int:
        return 5 * flows + 15

    @classmethod
    def of(cls, history: History) -> Evidence:
        flow, now, earlier = (
            history.flow.flip(1),
            history.colours[:, -1],
            history.colours[:, :-1].flip(1),
        )
        steps, path, colours = [flow[:, 0]], flow[:, :1], []
        for age in range(1, flow.shape[1]):
            found = warp(torch.cat([flow[:, age], earlier[:, age - 1]], dim=1), path)
            steps.append(found[:, 0, :2])
            colours.append(found[:, 0, 2:])
            path = path + found[:, :, :2]
        traced = torch.stack([*colours, warp(earlier[:, -1], path)[:, 0]], dim=1)
        velocities = -torch.stack(steps, dim=1)

        camera = fit_camera(-flow, history.colours[:, 1:].flip(1))
        camera_velocities = affine_flow(camera, flow.shape[-2:])
        back = affine_flow(-camera.cumsum(dim=1), flow.shape[-2:])
        steadied = warp(earlier.flatten(0, 1), back.flatten(0, 1)[:, None]).view_as(earlier)

        own = _plausible(velocities - camera_velocities, now, steadied)
        velocities = own + camera_velocities
        latest = (own[:, :1] + own[:, 1:2]) / 2
        energy = own.square().sum(dim=2).mean(dim=1, keepdim=True) + 1e-3
        later = torch.cat([now[:, None], traced[:, :-1]], dim=1)
        errors, changes = _mismatch(traced, later), _mismatch(steadied, now[:, None])
        maps = [
            squash(own).flatten(1, 2),
            (own * latest).sum(dim=2) / energy,  # whether it speeds up, whatever its heading
            errors,
            changes,
            squash(velocities[:, 0]),
            squash(16 * (later[:, :2] - traced[:, :2]).mean(dim=2)),
            4 * now - 2,
            _fine_evidence(history.grey, flow[:, 0]),
        ]
        trust = [history.known.flip(1), errors.mean(dim=(2, 3)), changes.mean(dim=(2, 3))]
        stacked = torch.cat(maps, dim=1).contiguous(memory_format=torch.channels_last)
        seen = torch.cat([now, traced[:, 0], traced.mean(dim=1)], dim=1)
        return cls(
            velocities, camera, camera_velocities, seen, steadied, torch.cat(trust, 1), stacked
        )


def _plausible(own: Tensor, now: Tensor, steadied: Tensor) -> Tensor:
    """Slow the velocities of cells that have hardly changed, although an edge is near.

    Flow spreads from a moving thing over a plain wall, and would bend the still edges there.
    """
    change = (steadied[:, :2] - now[:, None]).abs().mean(dim=2).amax(dim=1, keepdim=True)
    grey = now.mean(dim=1, keepdim=True)
    extremes = F.max_pool2d(F.max_pool2d(torch.cat([grey, -grey], dim=1), 4), 3, 1, 1)
    contrast = F.interpolate(extremes.sum(dim=1, keepdim=True), scale_factor=4.0, mode='bilinear')
    moved = (F.max_pool2d(change, 3, 1, 1) + 1e-3) / (CLEAR_CHANGE * contrast + 1e-6)
    creeping = CREEP * (own.square().sum(dim=2, keepdim=True) + 1e-6).rsqrt()
    return own * creeping.maximum(moved.square()[:, None]).clamp(max=1)


def _fine_evidence(grey: Tensor, flow: Tensor) -> Tensor:
    """From within the cells: texture, and how the last flow errs and could be mended."""
    before, last = grey[:, :1], grey[:, 1:]
    error = (
        last
        - warp(before, F.interpolate(2 * flow, scale_factor=2.0, mode='bilinear')[:, None])[:, 0]
    )
    padded = F.pad(last, (1, 1, 1, 1), 'replicate')
    slopes = torch.cat(
        [
            padded[..., 1:-1, 2:] - padded[..., 1:-1, :-2],
            padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1],
        ],
        1,
    )
    texture = to_cells(slopes.square())
    correction = to_cells(slopes * error) / (
        texture.sum(dim=1, keepdim=True) + 2e-4
    )  # Lucas–Kanade
    strengths = to_cells(torch.cat([error, last - before], dim=1).abs())
    blocks = rearrange(last, 'b 1 (h p) (w q) -> b (p q) h w', p=2, q=2)
    tilts = blocks[:, :2] - blocks[:, 2:].flip(1)
    return squash(torch.cat([8 * texture.sqrt(), 4 * correction, 16 * strengths, 8 * tilts], dim=1))
