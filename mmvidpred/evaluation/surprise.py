"""How unusual a frame is for its own video. Differences are in grey levels, on a grid of cells."""

import cv2
import numpy as np

COLUMNS = 48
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


def mismatch(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """What remains of the difference when each pixel may be one place off."""
    excesses = [
        cv2.max(
            cv2.subtract(a, cv2.dilate(b, NEIGHBOURS)), cv2.subtract(cv2.erode(b, NEIGHBOURS), a)
        )
        for a, b in ((first, second), (second, first))
    ]
    return _cells(cv2.max(*excesses))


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
        self._motion = self._motion_before = 0.0

    def update(self, change: np.ndarray) -> float:
        """Take the difference from the last new frame; above 1 is a freeze."""
        motion = float(_pooled(change, 3).max())
        drop = self._motion / (motion + self.NOISE) / self.DROP
        self._since_run += 1
        if self._since_run > self.MEMORY:
            self._usual_run = 0
        if drop > 1 and self.run < self.LONGEST:
            self.run += 1
            # A video that repeats frames at all will now and then repeat one more.
            is_unusual = self.run == (self._usual_run and self._usual_run + 1) + 1
            # Stillness after a single change, such as a key frame, is no freeze.
            lasting = min(self._motion, self._motion_before)
            return is_unusual * drop * lasting / self._motion
        if self.run and drop <= 1:
            self._usual_run, self._since_run = (
                max(self._usual_run, min(self.run, self.LONGEST - 2)),
                0,
            )
        self.run, self._motion_before, self._motion = 0, self._motion, motion
        return 0


class SurpriseMeter:
    """Sets a prediction's error against what is usual, in each place and in the whole frame.

    The scales are such that about one ordinary frame in a hundred is above 1.
    """

    # A place's error is usual up to the greatest recent one nearby, plus noise.
    NEARBY, FADING, NOISE, SCALE = 7, 0.95, 4.0, 4.3
    # The frame's is usual within a few running deviations, so jerky video is allowed more.
    MEMORY, LEAST_SHARE, WHOLE_NOISE, DEVIATIONS = 20, 0.02, 0.1, 4.6
    CODEC_NOISE, ROOT = 2.0, 0.25

    def __init__(self) -> None:
        self._recent: np.ndarray | float = 0.0
        self._count, self._mean, self._variance = 0, 0.0, 0.0

    def update(self, errors: np.ndarray) -> tuple[float, Box]:
        """The surprise in a frame's :func:`mismatch`, and where it lies."""
        # A geometric mean favours a solid patch over the thin edges that motion leaves.
        ratios = self._of_each_place(np.expm1(_pooled(np.log1p(errors), 3)))
        beyond_noise = (errors - self.CODEC_NOISE).clip(0)  # which a key frame renews everywhere
        overall = self._of_the_frame(float(np.square(beyond_noise).mean()) ** 0.5)
        return max(float(ratios.max()), overall), _around_peak(ratios)

    def _of_each_place(self, errors: np.ndarray) -> np.ndarray:
        ratios = errors / (self._recent + self.NOISE) / self.SCALE
        spread = cv2.dilate(errors, np.ones((self.NEARBY, self.NEARBY), np.uint8))
        self._recent = np.maximum(self.FADING * self._recent, spread)
        return ratios

    def _of_the_frame(self, error: float) -> float:
        excess = error - self._mean
        deviation = self._variance**0.5 + self.LEAST_SHARE * self._mean + self.WHOLE_NOISE
        self._count += 1
        rate = 1 / min(self._count, self.MEMORY)
        self._mean += rate * excess
        self._variance = (1 - rate) * (self._variance + rate * excess**2)
        ratio = max(excess, 0) / deviation / self.DEVIATIONS
        # The root keeps a jerk of the whole picture from outranking a new thing in it.
        return min(ratio, ratio**self.ROOT)


def _around_peak(ratios: np.ndarray) -> Box:
    """Of the cells that join the greatest and reach half of it, or 1, with a margin."""
    is_high = (ratios >= min(ratios.max() / 2, 1)).view(np.uint8)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(is_high, NEIGHBOURS))
    left, top, width, height = boxes[int(labels.flat[ratios.argmax()]), :4].tolist()
    rows, columns = ratios.shape
    return left / columns, top / rows, (left + width) / columns, (top + height) / rows
