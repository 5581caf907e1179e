"""Drawing surprise on footage."""

from collections import deque

import cv2
import numpy as np

from mmvidpred.io.pixels import fit

SPAN = 150  # frames that the curve shows
LINGER = 8  # frames for which a box stays, to be seen at all
WHITE, GREY, RED = (255, 255, 255), (150, 150, 150), (255, 50, 50)


class Marker:
    """Boxes flagged regions, and draws the recent surprise along the foot of the frame.

    Args:
        size: Of every frame that it returns.
        threshold: Is drawn as a line; the curve flattens above it, and so always fits.
    """

    def __init__(self, size: tuple[int, ...], threshold: float) -> None:
        self.size, self.threshold = (size[0], size[1]), threshold
        self.pen = max(1, round(size[1] / 500))
        self._curve: deque[float] = deque(maxlen=SPAN)
        self._boxes: deque[np.ndarray | None] = deque(maxlen=LINGER)

    def __call__(
        self, frame: np.ndarray, surprise: float | None, box: tuple[int, int, int, int] | None
    ) -> np.ndarray:
        scale = np.divide(self.size, frame.shape[:2])[::-1]
        is_flagged = box is not None and (surprise or 0) > self.threshold
        self._boxes.append(np.reshape(box or (), (2, 2)) * scale if is_flagged else None)
        self._curve.append(surprise or 0)
        marked = fit(frame, self.size, 3).copy()
        self._draw_curve(marked[-max(1, len(marked) // 6) :])
        for corner, sides in (each for each in self._boxes if each is not None):
            cv2.rectangle(marked, [int(n) for n in (*corner, *sides)], RED, 2 * self.pen)
        return marked

    def _draw_curve(self, strip: np.ndarray) -> None:
        strip //= 3
        height, width = strip.shape[:2]
        curve = np.array(self._curve)
        ys = (height - 1) * self.threshold / (curve + self.threshold)
        points = (
            np.column_stack([np.arange(len(curve)) * width / SPAN, ys]).round().astype(np.int32)
        )
        cv2.line(strip, (0, height // 2), (width, height // 2), GREY, 1)
        cv2.polylines(strip, [points], False, WHITE, self.pen, cv2.LINE_AA)
        for point in points[curve > self.threshold]:
            cv2.circle(strip, point.tolist(), 3 * self.pen, RED, cv2.FILLED, cv2.LINE_AA)
