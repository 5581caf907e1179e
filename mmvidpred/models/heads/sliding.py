"""A generator that moves the reference frame's own pixels as a displacement code says."""

from collections.abc import Sequence
from math import pi, sqrt

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.errors import UserError
from mmvidpred.models.blocks import SLOPE, ResidualBlock, patchify, per_step, resize, zeroed
from mmvidpred.models.building import Shape, build_part
from mmvidpred.models.displacement import SHIFT, UNCERTAINTY
from mmvidpred.models.parts import Connection, Content
from mmvidpred.registry import MODELS

# Sliding works at this many pixels a cell. Each cell owns a window twice as wide, so every pixel
# lies in four windows.
CELL, WINDOW, PATCH = 8, 16, 4
GAIN = 4  # of logits, so that masks open and close quickly in training
LEAST_DEVIATION = 0.25  # pixels
MOTION_GUIDED = dict(type='MotionGuidedConnection')


def cut_windows(planes: Tensor) -> Tensor:
    """``B C H W`` to ``B C rows columns WINDOW WINDOW``."""
    padded = F.pad(planes, (CELL // 2,) * 4)
    return padded.unfold(2, WINDOW, CELL).unfold(3, WINDOW, CELL)


def share_out(planes: Tensor, claims: Tensor) -> Tensor:
    """Divide each pixel among its four windows, as ``B N WINDOW C WINDOW``.

    Args:
        claims: Logits ``B 4 H W``, for windows in even or odd rows and columns. Where they are
            equal, the window whose middle is nearest gets the most.
    """
    rows, columns = (torch.arange(side // CELL, device=planes.device) for side in planes.shape[2:])
    kind = 2 * (rows[:, None] % 2) + columns % 2
    ramp = 1 - (torch.arange(WINDOW, device=planes.device) + 0.5 - CELL).abs() / CELL
    weights = cut_windows(claims)[:, kind, rows[:, None], columns].clamp(-20, 20).exp()
    weights = weights * (ramp[:, None] * ramp)
    flat = rearrange(weights, 'b h w p q -> b (p q) (h w)')
    total = F.fold(flat, planes.shape[2:], WINDOW, padding=CELL // 2, stride=CELL)
    shares = cut_windows(planes / total) * weights[:, None]
    return rearrange(shares, 'b c h w p q -> b (h w) p c q')


def _shift_matrices(shift: Tensor, deviation: Tensor, corners: Tensor, side: int) -> Tensor:
    """``... N WINDOW side``: the chance that each pixel of a window lands on each of a frame."""
    moves = torch.arange(1 - WINDOW, side, device=shift.device)
    offsets = moves - (corners + shift)[..., None]
    density = (-0.5 * (offsets / deviation[..., None]).square().clamp(max=30)).exp()
    # Its sum over all whole numbers is at least this, which counts what leaves the frame.
    whole = (
        sqrt(2 * pi) * deviation * (1 - 2 * (-2 * (pi * deviation).square().clamp(max=10)).exp())
    )
    chances = density / density.sum(-1, True).maximum(whole[..., None])
    # A product with ones and zeros lays out the diagonals faster than any copy does.
    pixels = (
        torch.arange(side, device=shift.device) - torch.arange(WINDOW, device=shift.device)[:, None]
    )
    diagonals = (moves[:, None] == pixels.flatten()).to(chances.dtype)
    return (chances @ diagonals).unflatten(-1, (WINDOW, side))


def slide_windows(windows: Tensor, codes: Tensor) -> Tensor:
    """Add up :func:`share_out`'s windows, each shifted and blurred, into ``(B T) C H W``."""
    rows, columns = codes.shape[-2:]
    corners = [
        CELL * torch.arange(side, device=codes.device) - CELL // 2 for side in (rows, columns)
    ]
    tops, lefts = (each.flatten() for each in torch.meshgrid(*corners, indexing='ij'))
    codes = codes.float().flatten(3)
    down, right = (CELL * codes[:, :, SHIFT]).unbind(2)
    deviation = LEAST_DEVIATION + F.softplus(2 * codes[:, :, UNCERTAINTY.start] - 1.5)
    across = windows.flatten(2, 3)[:, None] @ _shift_matrices(
        right, deviation, lefts, CELL * columns
    )
    across = rearrange(across, 'b t n (p c) x -> b t (n p) (c x)', p=WINDOW)
    frames = _shift_matrices(down, deviation, tops, CELL * rows).flatten(2, 3).mT @ across
    return rearrange(frames, 'b t y (c x) -> (b t) c y x', x=CELL * columns).float().contiguous()


@MODELS.register_module()
class SlidingGenerator(nn.Module):
    """Divides the reference frame among the code's cells, slides each share, and retouches.

    The content decides which cell each pixel goes with. A share blurs as much as its shift is
    unsure. With cells of more than 8 pixels, what slides has a lower resolution than the frame.

    Args:
        background: Also learn what moves at all, and what lies behind it: a blend of the
            frames that the content encoder saw, or paint. Without, all slides over black.
    """

    def __init__(
        self,
        content_shapes: Sequence[Shape],
        motion_shape: Shape,
        channels: int,
        content_frames: int,
        background: bool = True,
        connection: dict = MOTION_GUIDED,
    ) -> None:
        super().__init__()
        (width, *fine), (code, *coarse) = content_shapes[0], content_shapes[-1]
        if coarse != list(motion_shape[1:]) or fine != [2 * side for side in coarse]:
            raise UserError(
                'SlidingGenerator needs both codes on one grid, and a first content feature twice '
                f'as fine; they are {coarse}, {list(motion_shape[1:])} and {fine}'
            )
        self.from_code = nn.Sequential(
            nn.Conv2d(code, 2 * width, 3, padding=1),
            nn.LeakyReLU(SLOPE),
            nn.ConvTranspose2d(2 * width, width, 2, 2),
        )
        self.content_block = ResidualBlock(width)
        self.masks = zeroed(nn.Conv2d(width, (6 + channels if background else 5) * PATCH**2, 1))
        self.blend = zeroed(nn.Conv2d(width, content_frames, 1)) if background else None
        self.from_slid = nn.Conv2d((channels + background) * PATCH**2, width, 3, padding=1)
        self.connection: Connection = build_part(
            connection, channels=width, motion_channels=motion_shape[0]
        )
        self.retouch = nn.Sequential(
            ResidualBlock(width),
            zeroed(nn.Conv2d(width, (1 + channels + background) * PATCH**2, 1)),
        )

    def forward(self, content: Content, motion: Tensor, reference: Tensor) -> Tensor:
        x = self.content_block(F.leaky_relu(self.from_code(content[-1]) + content[0], SLOPE))
        claims, amount, behind = _pixels(self.masks(x)).tensor_split([4, 5], dim=1)
        zoom = reference.shape[-1] // claims.shape[-1]
        small = F.avg_pool2d(reference, zoom)
        size, steps = reference.shape[-2:], motion.shape[:2]
        if self.blend is None:
            slid = slide_windows(share_out(small * (1 + amount), GAIN * claims), motion)
            gain, paint = self._retouch(slid, x, motion).tensor_split([1], dim=1)
            return resize(slid * (1 + gain) + paint / 4, size).unflatten(0, steps)

        opacity = (GAIN * amount).sigmoid()
        shares = (GAIN * self.blend(x).float()).softmax(1).contiguous()
        blended = (
            content.seen.frames[:, -shares.shape[1] :] * resize(shares, size)[:, :, None]
        ).sum(1)
        use_paint, paint = resize(behind, size).tensor_split([1], dim=1)
        hidden = torch.lerp(
            blended, paint + reference.mean((2, 3), True), (GAIN * use_paint - 1).sigmoid()
        )
        ground = torch.lerp(reference, hidden, resize(opacity, size))

        slid = slide_windows(
            share_out(torch.cat([opacity, opacity * small], 1), GAIN * claims), motion
        )
        cover, colour = (slid / slid[:, :1].clamp(min=1)).tensor_split([1], dim=1)
        below = per_step(F.avg_pool2d(ground, zoom), steps[1])
        sketch = torch.cat([cover, colour + below * (1 - cover)], dim=1)
        gain, fade, paint = self._retouch(sketch, x, motion).tensor_split([1, 2], dim=1)
        fade = (GAIN * fade - 2).sigmoid()  # to the blend, where not even a blurred guess is good
        keep = (1 - fade) * (1 + gain)
        # Only these weights are enlarged, so what stands still keeps all its detail.
        weights = torch.cat([keep * (1 - cover), fade, keep * colour + paint / 4], dim=1)
        of_ground, of_blend, rest = (
            resize(weights, size).unflatten(0, steps).tensor_split([1, 2], 2)
        )
        return of_ground * ground[:, None] + of_blend * blended[:, None] + rest

    def _retouch(self, frames: Tensor, content: Tensor, motion: Tensor) -> Tensor:
        x = self.from_slid(patchify(frames, PATCH)) + self.connection(content, motion.flatten(0, 1))
        return _pixels(self.retouch(F.leaky_relu(x, SLOPE)))


def _pixels(patches: Tensor) -> Tensor:
    return F.pixel_shuffle(patches.contiguous(), PATCH).float()
