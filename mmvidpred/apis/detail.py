"""Giving a fixed-size model's frames the input's own detail and colour, where those still hold."""

from collections.abc import Sequence

import cv2
import numpy as np

from mmvidpred.io.pixels import fit

# Differences are in grey levels, and lengths in pixels at the model's size.
MOVED = 6  # between context frames, after smoothing, if their noise is less
CHANGED = (6, 18)  # from the last frame to a predicted one: detail starts to go, and is gone
STEADY = (0.45, 0.8)  # correlation of detail over the context: none is kept, and all is
SMOOTHING = 1.5
PALEST_WEIGHT = 0.2
MAX_SPEED = 0.1  # of the frame's side, per frame


def _ramp(values: np.ndarray, ends: tuple[float, float]) -> np.ndarray:
    return ((values - ends[0]) / (ends[1] - ends[0])).clip(0, 1)


def _blur(picture: np.ndarray, sigma: float) -> np.ndarray:
    return np.atleast_3d(cv2.GaussianBlur(picture, (0, 0), sigma))


def _colour(picture: np.ndarray) -> np.ndarray:
    """What a picture has besides its grey."""
    return picture - fit(picture, picture.shape[:2], 1)


def _grown(mask: np.ndarray) -> np.ndarray:
    return np.atleast_3d(cv2.dilate(mask, np.ones((3, 3), np.uint8)))


class InputDetail:
    """What shrinking took from the last frame, and where it can be put back.

    Detail goes back only where it was steady through the context and the model predicts no
    change, so that no outline stays where something was. Where no moving thing can reach, the
    model is passed over.

    Args:
        frames: Some of the context's uint8 frames at the input's size, ending in the last.
        size, channels: The model's.
    """

    def __init__(self, frames: Sequence[np.ndarray], size: tuple[int, int], channels: int) -> None:
        self.shape, self.size = frames[-1].shape, size
        self.is_grey = min(channels, self.shape[2]) == 1
        self.last, self.detail = self._split(frames[-1])
        moved, steady = np.zeros((*size, 1), bool), np.ones((*size, 1), np.float32)
        self.palest = _colour(self.last)
        for frame in frames[:-1]:
            small, detail = self._split(frame)
            colours = self.palest, _colour(small)
            before, now = (np.abs(each).sum(axis=2, keepdims=True) for each in colours)
            self.palest = np.where(before <= now, *colours)
            difference = self.last - small
            smoothed = _blur(difference, SMOOTHING)
            noise = 1.5 * np.median(np.abs(difference - smoothed))  # its standard deviation
            moved |= (np.abs(smoothed) > max(MOVED, noise)).any(axis=2, keepdims=True)
            steady = np.minimum(steady, self._correlation(detail))
        self.moved, self.steady = _grown(moved.astype(np.float32)), _ramp(steady, STEADY)
        distance = cv2.distanceTransform((~moved).astype(np.uint8), cv2.DIST_L2, 3)[..., None]
        self.distance = distance if moved.any() else np.inf

    def _split(self, frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        small = fit(frame, self.size, self.shape[2]).astype(np.float32)
        return small, frame - self._enlarged(small)

    def _enlarged(self, small: np.ndarray) -> np.ndarray:
        return fit(small, self.shape[:2], small.shape[2])

    def _correlation(self, detail: np.ndarray) -> np.ndarray:
        """With the last frame's, near each pixel. Where neither has any, it is 1."""

        def local(products: np.ndarray) -> np.ndarray:
            small = cv2.resize(products, self.size[::-1], interpolation=cv2.INTER_AREA)
            return _blur(small, 1).mean(axis=2, keepdims=True) + 0.5

        return local(2 * detail * self.detail) / local(detail**2 + self.detail**2)

    def restore(self, predicted: np.ndarray, step: int) -> np.ndarray:
        """A uint8 frame of the model, ``step`` frames ahead, in the input's size and channels."""
        channels = 1 if self.is_grey else 3
        last = fit(self.last, self.size, channels)
        reached = self.distance < MAX_SPEED * max(self.size) * step
        change = reached * (fit(predicted, self.size, channels) - last)
        changed = _ramp(_grown(np.abs(change).max(axis=2, keepdims=True)), CHANGED)
        small = last + change
        if channels < self.shape[2]:
            # Where the last frame's colour may be of something that leaves, take that of what
            # stays nearby, or else the palest that the place has shown.
            colour, stays = _colour(self.last), (1 - changed) * (1 - self.moved)
            others, sigma = PALEST_WEIGHT * (1 - stays), max(self.size) / 32
            nearby = _blur(stays * colour + others * self.palest, sigma)
            nearby /= _blur(stays + others, sigma)
            small = small + nearby + stays * (colour - nearby)
        kept = self._enlarged(self.steady * (1 - changed)).clip(0, 1)
        return np.rint(self._enlarged(small) + kept * self.detail).clip(0, 255).astype(np.uint8)
