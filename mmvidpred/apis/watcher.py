"""Noticing what a predictor did not foresee."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from mmvidpred.apis.stream import FrameStream, as_frame
from mmvidpred.errors import UserError
from mmvidpred.evaluation.scores import MAX_PSNR
from mmvidpred.evaluation.surprise import WHOLE, RepeatFinder, SurpriseMeter, difference
from mmvidpred.io.pixels import fit, within_longest_side
from mmvidpred.models import BasePredictor

THRESHOLD = 1.05
LEARNING = 7  # predictions that only show what is usual
LONGEST_SIDE = 192  # at which a model of any size watches; more detail is mostly noise


@dataclass(frozen=True)
class Reading:
    """What one frame showed. What cannot be known yet is None.

    Attributes:
        frame: Counted from 0.
        time: In seconds.
        psnr: Of the frame's prediction, at the size at which it is watched.
        box: ``x, y, width, height`` of the most surprising region, in the frame's pixels.
    """

    frame: int
    time: float
    psnr: float | None = None
    surprise: float | None = None
    flag: bool | None = None
    box: tuple[int, int, int, int] | None = None


class Watcher:
    """``watcher(frame)`` gives each frame's :class:`Reading`, from it and earlier frames alone.

    Args:
        model: A weight file, a shipped model's name, a loaded model or a stream of one.
        threshold: A greater surprise raises the flag.
        fps: Gives a frame its time, where the call does not.
    """

    def __init__(
        self,
        model: str | Path | BasePredictor | FrameStream = 'anyvideo',
        device: str | None = None,
        threshold: float = THRESHOLD,
        fps: float = 25,
    ) -> None:
        if not (threshold > 0 and fps > 0):
            raise UserError(f'threshold and fps must be above 0, not {threshold} and {fps}')
        stream = model if isinstance(model, FrameStream) else FrameStream(model, device)
        self.stream: FrameStream = stream
        self.threshold, self.fps, self.frames = threshold, fps, 0
        self.reset()

    def reset(self) -> None:
        """Learn anew what is usual, as after lost frames. A change of size does this too."""
        self.stream.reset()
        self._meter, self._repeats = SurpriseMeter(), RepeatFinder()
        self._compared = 0
        self._shape: tuple[int, ...] | None = None
        self._last: np.ndarray | None = None
        self._predicted: np.ndarray | None = None

    def __call__(self, frame: np.ndarray, time: float | None = None) -> Reading:
        """Take the next frame: uint8 ``H W 3`` in RGB, or grey."""
        frame = as_frame(frame)
        if frame.shape != self._shape:
            self.reset()
        self._shape, index = frame.shape, self.frames
        self.frames, time = index + 1, float(index / self.fps if time is None else time)
        seen, last = self._watched(frame), self._last
        frozen = 0.0 if last is None else self._repeats.update(difference(seen, last))
        predicted, surprise, box = self._predicted, frozen, WHOLE
        if not self._repeats.run:  # repeats are hidden, so that the model sees even motion
            with ThreadPoolExecutor(1) as pool:  # OpenCV judges this frame as the model goes on
                judged = predicted is not None and pool.submit(self._meter.update, seen, predicted)
                self._move_on(seen)
            if judged:
                surprise, box = judged.result()
        if predicted is None:
            return Reading(index, time)

        psnr = min(cv2.PSNR(predicted, seen), MAX_PSNR)
        self._compared += 1
        if self._compared <= LEARNING:
            return Reading(index, time, psnr)
        left, top, right, bottom = (
            np.round(np.multiply(box, frame.shape[1::-1] * 2)).astype(int).tolist()
        )
        place = left, top, max(1, right - left), max(1, bottom - top)
        return Reading(index, time, psnr, surprise, surprise > self.threshold, place)

    def _move_on(self, seen: np.ndarray) -> None:
        self.stream.push(seen)
        self._last = seen
        self._predicted = next(self.stream.predict()) if self.stream.ready else None

    def _watched(self, frame: np.ndarray) -> np.ndarray:
        """A copy, since a camera's driver may fill the same array again."""
        model = self.stream.model
        if model.any_size:
            return fit(
                frame, within_longest_side(frame.shape[:2], LONGEST_SIDE), frame.shape[2]
            ).copy()
        return fit(frame, model.clip.size, model.clip.channels).copy()
