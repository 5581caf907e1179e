"""Predictors that need no training, and that every score stands beside."""

from collections.abc import Callable

import cv2
import numpy as np

from mmvidpred.io.pixels import fit

DIS_SMALLEST_SIDE = 32  # on narrower frames, OpenCV's pyramid can have no level


def extrapolate_flow(context: np.ndarray, horizon: int) -> np.ndarray:
    """Follow the DIS flow from the last frame to the one before, once for each step ahead."""
    before, last = np.ascontiguousarray(context[-2:].transpose(0, 2, 3, 1), np.float32)
    height, width = size = last.shape[:2]
    margins = [(0, max(0, DIS_SMALLEST_SIDE - side)) for side in size]
    grey = [
        np.pad(fit((frame * 255 + 0.5).astype(np.uint8), size, 1)[..., 0], margins, 'edge')
        for frame in (last, before)
    ]
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = search.calc(*grey, None)[:height, :width]  # type: ignore[call-overload]
    places, frames = np.dstack(np.meshgrid(range(width), range(height))).astype(np.float32), []

    def sample(picture: np.ndarray) -> np.ndarray:
        return cv2.remap(picture, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]

    for _ in range(horizon):
        places += sample(flow)
        frames.append(np.atleast_3d(sample(last)).transpose(2, 0, 1))
    return np.stack(frames)


# Name -> its frames from a context ``T C H W`` in 0–1 and a horizon. One frame stands for all.
BASELINES: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    'copy_last': lambda context, _: context[-1:],
    'context_mean': lambda context, _: context.mean(axis=0, keepdims=True),
    'black': lambda context, _: np.zeros_like(context[:1]),
    'flow_extrapolation': extrapolate_flow,
}
