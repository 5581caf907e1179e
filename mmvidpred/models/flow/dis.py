"""Flow without weights: dense inverse search (Kroeger et al., 2016), from OpenCV."""

from itertools import pairwise

import cv2
import numpy as np
import torch
from einops import rearrange
from torch import Tensor

from mmvidpred.io.pixels import fit, to_uint8
from mmvidpred.models.flow.base import FlowEstimator
from mmvidpred.registry import MODELS
from mmvidpred.structures import check_range


@MODELS.register_module()
class DISFlow(FlowEstimator):
    """The medium preset; faster ones miss small objects.

    Args:
        finest_scale: 1 stops at half the frame's size, which is about three times faster.
        smooth: False leaves out the variational refinement and takes fewer patches. On rigid
            shapes, that is as exact in a third of the time.
    """

    def __init__(self, finest_scale: int = 0, smooth: bool = True) -> None:
        super().__init__()
        check_range('finest_scale', finest_scale, 0, 1)
        self.finest_scale, self.smooth = finest_scale, smooth

    def identity(self) -> str:
        preset = 'medium' if self.smooth else 'rough'
        return f'DIS {preset}, finest scale {self.finest_scale}, OpenCV {cv2.__version__}'

    def estimate(self, frames: Tensor) -> Tensor:
        # Made anew each time: it cannot be pickled, and it changes its own settings.
        search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        search.setFinestScale(self.finest_scale)
        if not self.smooth:
            search.setVariationalRefinementIterations(0)
            search.setGradientDescentIterations(12)
            search.setPatchStride(4)
        grey = [fit(frame, frame.shape[:2], 1) for frame in to_uint8(frames)]
        flow = np.stack([search.calc(a, b, None) for a, b in pairwise(grey)])  # type: ignore[call-overload]
        return rearrange(torch.from_numpy(flow), 't h w xy -> t xy h w').to(frames.device)
