"""The interface of flow estimators."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from mmvidpred.hardware import uncompiled
from mmvidpred.io.pixels import to_tensor


class FlowEstimator(nn.Module, ABC):
    """Maps frames ``B T C H W`` in 0–1 to flow ``B T-1 2 H W``: (dx, dy) from t to t+1."""

    is_learned = False

    @abstractmethod
    def estimate(self, frames: Tensor) -> Tensor:
        """Flow ``T-1 2 H W`` of one clip ``T C H W``."""

    @abstractmethod
    def identity(self) -> str:
        """Names all that the flow depends on besides the frames; the cache's key."""

    def of_array(self, frames: np.ndarray) -> Tensor:
        """The flow of one clip of uint8 ``T H W C``, on the CPU."""
        return self(to_tensor(frames)[None])[0]

    def flow_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The height and width of the flow of frames of this size."""
        return size

    @uncompiled
    @torch.no_grad()
    def forward(self, frames: Tensor) -> Tensor:
        with torch.autocast(frames.device.type, enabled=False):
            flow = torch.stack([self.estimate(clip.float()) for clip in frames])
        # The cache stores 16 bits; rounding here too makes cached and fresh flow equal.
        return flow.half().float()
