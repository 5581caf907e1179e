"""Converting frames between sizes, channels and layouts."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from einops import rearrange
from torch import Tensor

from mmvidpred.errors import MediaError
from mmvidpred.structures import MAX_SIDE


def check_size(source: object, height: int, width: int) -> None:
    if not 0 < min(height, width) <= max(height, width) <= MAX_SIDE:
        raise MediaError(f'{source}: frames are {width}×{height}; a side may be 1 to {MAX_SIDE}')


def within_longest_side(size: Sequence[int], longest: int = 640) -> tuple[int, int]:
    """A height and width, shrunk in proportion if either is too long."""
    scale = longest / max(*size, longest)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def fit(frame: np.ndarray, size: tuple[int, int], channels: int) -> np.ndarray:
    """Convert one uint8 ``H W C`` frame to a height, width and number of channels."""
    if frame.shape[:2] != size:
        shrinks = size[0] * size[1] < frame.shape[0] * frame.shape[1]
        method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
        frame = np.atleast_3d(cv2.resize(frame, size[::-1], interpolation=method))
    if frame.shape[2] != channels:
        frame = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY if channels == 1 else cv2.COLOR_GRAY2RGB)
    return np.atleast_3d(frame)


def to_tensor(frames: np.ndarray) -> Tensor:
    """uint8 ``... H W C`` to float ``... C H W`` in 0–1."""
    return rearrange(torch.tensor(frames), '... h w c -> ... c h w').contiguous().float().div_(255)


def to_uint8(frames: Tensor) -> np.ndarray:
    """Float ``... C H W`` in 0–1 to uint8 ``... H W C``."""
    levels = frames.detach().float().clamp(0, 1).mul_(255).round_().byte()
    return rearrange(levels, '... c h w -> ... h w c').contiguous().cpu().numpy()
