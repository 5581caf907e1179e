"""Cheap flow on a grid of cells, for frames of any size."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor

from mmvidpred.io.pixels import fit, to_uint8
from mmvidpred.models.flow.base import FlowEstimator
from mmvidpred.registry import MODELS

SMALLEST_CELL, MOST_CELLS = 3, 160 * 90  # a cell's side in pixels, and the cells of a large frame
GRID_MULTIPLE = 8


def grid_size(size: Sequence[int]) -> tuple[int, int]:
    """The rows and columns of cells that cover a frame."""
    cell = max(SMALLEST_CELL, (size[0] * size[1] / MOST_CELLS) ** 0.5)
    rows, columns = (GRID_MULTIPLE * max(2, round(s / cell / GRID_MULTIPLE)) for s in size)
    return rows, columns


def shrink(frames: Tensor, grid: Sequence[int]) -> Tensor:
    """``N C H W`` at two pixels to a cell's side."""
    return F.interpolate(frames, (2 * grid[0], 2 * grid[1]), mode='bilinear', antialias=True)


@MODELS.register_module()
class CoarseFlow(FlowEstimator):
    """DIS flow from each frame *back* to the one before, for each cell and in cells."""

    def identity(self) -> str:
        return f'DIS on cells of {SMALLEST_CELL}, at most {MOST_CELLS}, OpenCV {cv2.__version__}'

    def flow_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return grid_size(size)

    def estimate(self, frames: Tensor) -> Tensor:
        return self.of_array(to_uint8(frames)).to(frames.device)

    def of_array(self, frames: np.ndarray) -> Tensor:
        return self.between([self.picture(frame) for frame in frames])

    @staticmethod
    def picture(frame: np.ndarray) -> np.ndarray:
        """What is searched of a uint8 frame: its grey, at two pixels to a cell's side."""
        rows, columns = grid_size(frame.shape[:2])
        return fit(fit(frame, frame.shape[:2], 1), (2 * rows, 2 * columns), 1).copy()

    @staticmethod
    def between(pictures: Sequence[np.ndarray]) -> Tensor:
        """``T-1 2 h w``, from results of :meth:`picture`."""
        search: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        search.setPatchStride(4)
        search.setGradientDescentIterations(12)
        search.setVariationalRefinementIterations(3)
        flows = (search.calc(later, earlier, None) for earlier, later in pairwise(pictures))
        cells = np.stack([cv2.resize(flow, None, fx=0.5, fy=0.5) for flow in flows]) / 2
        return (
            rearrange(torch.from_numpy(cells), 't h w xy -> t xy h w').half().contiguous().float()
        )
