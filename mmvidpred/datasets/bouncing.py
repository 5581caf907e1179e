"""Generated clips of digits that bounce around a black frame."""

from typing import Any

import numpy as np

from mmvidpred.config import SPLITS
from mmvidpred.datasets.base import ClipDataset
from mmvidpred.errors import UserError, check_names


def bounce(position: np.ndarray, angle: np.ndarray, steps: int, speed: float = 0.1) -> np.ndarray:
    """Paths ``steps N 2`` in the unit square, by the rule of the public Moving MNIST."""
    velocity = speed * np.stack([np.sin(angle), np.cos(angle)], axis=-1)
    path = np.empty((steps, *position.shape))
    for step in range(steps):
        moved = position + velocity
        position = path[step] = np.minimum(np.maximum(moved, 0), 1)
        velocity = np.where(moved == position, velocity, -velocity)
    return path


class BouncingDigits(ClipDataset):
    """Training draws a new clip every time; validation and test clips are fixed.

    Args:
        clips: How many clips the split has.
        digits: Digits in a clip. The labels, ``digit`` and ``velocity`` (one of eight
            directions, just after the context), describe the first.
        speed: The share of its range that a digit crosses in one frame.
    """

    images: np.ndarray  # N h w, uint8
    classes: np.ndarray

    def __init__(
        self,
        split: str,
        clips: int = 10_000,
        digits: int = 2,
        speed: float = 0.1,
        context: int = 10,
        horizon: int = 10,
        size: int = 64,
        channels: int = 1,
        **clip_args: Any,
    ) -> None:
        super().__init__(context, horizon, size, channels, **clip_args)
        check_names('split', [split], SPLITS)
        self.split, self.clips, self.digits, self.speed = split, clips, digits, speed

    def use_images(self, images: np.ndarray, classes: np.ndarray) -> None:
        if min(self.clip.size) <= images.shape[1]:
            raise UserError(f'size must exceed the digits, which are {images.shape[1]} pixels')
        self.images, self.classes = images, classes

    def count_clips(self) -> int:
        return self.clips

    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        identity = seed if self.split == 'train' and seed is not None else index
        rng = np.random.default_rng([SPLITS.index(self.split), identity])
        chosen = rng.integers(len(self.images), size=self.digits)
        start, angle = rng.random((self.digits, 2)), rng.random(self.digits) * 2 * np.pi
        path = bounce(start, angle, self.clip.length, self.speed * self.clip.stride)
        down, right = path[self.clip.context, 0] - path[self.clip.context - 1, 0]
        direction = round(np.arctan2(down, right) / (np.pi / 4)) % 8
        labels = dict(digit=int(self.classes[chosen[0]]), velocity=direction)
        return dict(frames=self.draw(chosen, path), video_id=identity, labels=labels)

    def draw(self, chosen: np.ndarray, path: np.ndarray) -> np.ndarray:
        """Frames of the ``chosen`` images at the places ``T digits 2`` in the unit square."""
        side = self.images.shape[1]
        corners = (path * (np.array(self.clip.size) - side)).astype(int).tolist()
        frames = np.zeros((len(path), *self.clip.size, self.clip.channels), np.uint8)
        for frame, places in zip(frames, corners, strict=True):
            for digit, (top, left) in zip(chosen, places, strict=True):
                patch = frame[top : top + side, left : left + side]
                np.maximum(patch, self.images[digit, ..., None], out=patch)
        return frames

    def describe(self) -> dict[str, Any]:
        return dict(
            split=self.split,
            rule=f'seeded, {self.digits} digits at speed {self.speed}',
            complete=True,
        )
