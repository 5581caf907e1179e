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


@MODELS.register_module()
class DISFlow(FlowEstimator):
    """The medium preset, refined to full resolution; faster presets miss small objects."""

    def identity(self) -> str:
        return f'DIS medium, finest scale 0, OpenCV {cv2.__version__}'

    def estimate(self, frames: Tensor) -> Tensor:
        # Made anew each time: it cannot be pickled, and it changes its own settings.
        search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        search.setFinestScale(0)
        grey = [fit(frame, frame.shape[:2], 1) for frame in to_uint8(frames)]
        flow = np.stack([search.calc(a, b, None) for a, b in pairwise(grey)])  # type: ignore[call-overload]
        return rearrange(torch.from_numpy(flow), 't h w xy -> t xy h w').to(frames.device)
