"""Displacement codes: motion codes that say where each cell of the reference frame goes.

Such a code is ``... M rows columns``. It says little of what things look like, so it moves one
clip's content as well as another's. Lengths are in cells, and pairs are (down, right).
"""

import torch
from torch import Tensor

# The channels with a fixed role. The networks use any further ones as they learn to.
SHIFT = slice(0, 2)  # from the reference frame
UNCERTAINTY = slice(2, 3)  # of the shift, as a logit
CENTRE = slice(3, 5)  # from the cell to the middle of the thing that it is part of
FIXED_CHANNELS = 5


def cell_centres(rows: int, columns: int, device: torch.device, per_cell: int = 1) -> Tensor:
    """``(rows columns) 2`` from the frame's middle, or of a grid ``per_cell`` times as fine."""
    axes = [
        (torch.arange(side * per_cell, device=device) + 0.5) / per_cell - side / 2
        for side in (rows, columns)
    ]
    return torch.stack(torch.meshgrid(*axes, indexing='ij'), dim=-1).flatten(0, 1)


def distances(first: Tensor, second: Tensor) -> Tensor:
    """Between all of ``N 2`` and all of ``K 2``."""
    return (first[:, None] - second).square().sum(-1).sqrt()


def in_float32(device: torch.device) -> torch.autocast:
    """16 bits cannot hold a position to a fraction of a pixel."""
    return torch.autocast(device.type.replace('meta', 'cpu'), enabled=False)
