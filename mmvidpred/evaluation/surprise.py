"""How unusual a frame is for its own video. Differences are in grey levels, on a grid of cells."""

from collections import deque
from typing import Any

import cv2
import numpy as np

from mmvidpred.io.pixels import fit

COLUMNS = 48
MIN_SEARCHED = 32  # DIS refuses, or crashes on, thinner pictures
NEIGHBOURS = np.ones((3, 3), np.uint8)
Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the frame
WHOLE = 0.0, 0.0, 1.0, 1.0


def _cells(difference: np.ndarray) -> np.ndarray:
    height, width = difference.shape[:2]
    size = COLUMNS, int(np.clip(round(COLUMNS * height / width), 1, 4 * COLUMNS))
    cells = cv2.resize(difference.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.atleast_3d(cells).mean(axis=2)


def difference(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _cells(cv2.absdiff(first, second))


def _mismatch(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """What remains of the difference when each pixel may be one place off."""
    excesses = [
        cv2.max(
            cv2.subtract(a, cv2.dilate(b, NEIGHBOURS)), cv2.subtract(cv2.erode(b, NEIGHBOURS), a)
        )
        for a, b in ((first, second), (second, first))
    ]
    return _cells(cv2.max(*excesses))


def _appearance(frame: np.ndarray) -> np.ndarray:
    """Colour and fine detail, without the broad light and shade that shadows and exposure alter."""
    planes = cv2.split(cv2.cvtColor(frame, cv2.COLOR_RGB2YCrCb) if frame.shape[2] == 3 else frame)
    return cv2.merge([cv2.addWeighted(planes[0], 1, _pooled(planes[0], 9), -1, 128), *planes[1:]])


def _align(predicted: np.ndarray, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The prediction, moved to where things really are, and by how many pixels in each cell."""
    height, width = seen.shape[:2]
    searched = max(height, MIN_SEARCHED), max(width, MIN_SEARCHED)
    search: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    search.setFinestScale(1)
    flow = search.calc(*(fit(frame, searched, 1).copy() for frame in (seen, predicted)), None)
    flow = cv2.resize(flow, (width, height)) * np.float32(
        np.divide((height, width), searched)[::-1]
    )
    options = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    aligned = cv2.remap(predicted, flow, None, options, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return np.atleast_3d(aligned), _cells(np.hypot(flow[..., 0], flow[..., 1]))


def _rms(cells: np.ndarray) -> float:
    return float(np.square(cells).mean()) ** 0.5


def _pooled(cells: np.ndarray, side: int) -> np.ndarray:
    return cv2.blur(cells, (side, side))


class RepeatFinder:
    """Tells frames that repeat the one before, and a frozen picture from the video's usual repeats.

    Attributes:
        run: How many frames in a row have been repeats.
    """

    LONGEST = 4  # more in a row are a standstill
    DROP, NOISE, MEMORY = 5.0, 1.0, 250

    def __init__(self) -> None:
        self.run = self._usual_run = self._since_run = 0
        self._motions = deque([0.0] * 3, maxlen=3)  # of the last new frames

    def update(self, change: np.ndarray) -> float:
        """Take the difference from the last new frame; above 1 is a freeze."""
        motion = float(_pooled(change, 3).max())
        drop = self._motions[-1] / (motion + self.NOISE) / self.DROP
        self._since_run += 1
        if self._since_run > self.MEMORY:
            self._usual_run = 0
        if drop > 1 and self.run < self.LONGEST:
            self.run += 1
            # A video that repeats frames at all will now and then repeat one more.
            is_unusual = self.run == (self._usual_run and self._usual_run + 1) + 1
            # Stillness after a key frame or a blink is no freeze: the motion must have lasted.
            return is_unusual * drop * min(self._motions) / self._motions[-1]
        if self.run and drop <= 1:
            self._usual_run, self._since_run = (
                max(self._usual_run, min(self.run, self.LONGEST - 2)),
                0,
            )
        self.run = 0
        self._motions.append(motion)
        return 0


class SurpriseMeter:
    """Splits a prediction's error into wrong content and wrong motion, and sets each against
    what is usual. The scales are such that about one ordinary frame in a hundred is above 1.
    """

    # A place's error is usual up to the greatest recent one nearby, or its level in the long run.
    NEARBY, FADING, MEMORY, LONG_RUN, NOISE, SCALE = 7, 0.8, 200, 1.5, 3.0, 3.1
    # The frame's error of motion is usual up to the greatest recent one.
    MOTION_FADING, MOTION_NOISE, MOTION_SCALE = 0.875, 0.05, 2.3
    GAINS, ROOT = (0.7, 3.0), 0.25

    def __init__(self) -> None:
        self._recent: np.ndarray | float = 0.0
        self._mean_square: np.ndarray | float = 0.0
        self._count, self._recent_motion = 0, 0.0

    def update(self, seen: np.ndarray, predicted: np.ndarray) -> tuple[float, Box]:
        """The surprise in a uint8 frame ``H W C``, and where it lies."""
        aligned, shifts = _align(predicted, seen)
        errors = difference(seen, predicted)
        # A shift counts where it explains the error, since the flow of a plain surface is a guess.
        shifts *= np.interp(errors - difference(seen, aligned), self.GAINS, (0, 1))
        motion = self._of_motion((_rms(shifts) * _rms(errors)) ** 0.5)
        content = self._of_content(_mismatch(_appearance(seen), _appearance(aligned)))
        if content.max() >= motion:
            return float(content.max()), _around_peak(content)
        return motion, _around_peak(_pooled(shifts, 3) / (shifts.max() + 1e-6))

    def _of_content(self, errors: np.ndarray) -> np.ndarray:
        # A geometric mean favours a solid patch over the thin edges that motion leaves.
        errors = np.expm1(_pooled(np.log1p(errors), 3))
        usual = np.maximum(self._recent, self.LONG_RUN * self._mean_square**0.5)
        spread = cv2.dilate(errors, np.ones((self.NEARBY, self.NEARBY), np.uint8))
        self._recent = np.maximum(self.FADING * self._recent, spread)
        self._count = min(self._count + 1, self.MEMORY)
        self._mean_square += (errors**2 - self._mean_square) / self._count
        return errors / (usual + self.NOISE) / self.SCALE

    def _of_motion(self, error: float) -> float:
        ratio = error / (self._recent_motion + self.MOTION_NOISE) / self.MOTION_SCALE
        self._recent_motion = max(self.MOTION_FADING * self._recent_motion, error)
        # The root keeps a jerk of the whole picture from outranking a new thing in it.
        return min(ratio, ratio**self.ROOT)


def _around_peak(ratios: np.ndarray) -> Box:
    """Of the cells that join the greatest and reach half of it, or 1, with a margin."""
    is_high = (ratios >= min(ratios.max() / 2, 1)).view(np.uint8)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(is_high, NEIGHBOURS))
    left, top, width, height = boxes[int(labels.flat[ratios.argmax()]), :4].tolist()
    rows, columns = ratios.shape
    return left / columns, top / rows, (left + width) / columns, (top + height) / rows
