"""The demo set: moving digits that need no download."""

from typing import Any

import cv2
import numpy as np

from mmvidpred.config import SPLITS
from mmvidpred.datasets.bouncing import BouncingDigits
from mmvidpred.registry import DATASETS

# Each digit is one pen stroke through points "xy" of a grid 5 wide and 9 high.
STROKES = (
    '20 01 04 07 28 47 44 41 20',
    '12 20 28',
    '02 10 30 42 34 08 48',
    '01 20 41 33 14 35 47 28 07',
    '38 30 05 45',
    '40 10 04 33 46 28 07',
    '30 12 05 07 28 47 45 24 05',
    '00 40 18',
    '24 02 20 42 24 06 18 38 46 24',
    '43 24 03 01 20 41 43 36 18',
)
SIDE, OVERSAMPLING, VARIANTS = 28, 4, 500


def draw_digit(digit: int, rng: np.random.Generator) -> np.ndarray:
    """One 28×28 digit with its own slant, size, wobble and pen width."""
    points = np.array([divmod(int(xy), 10) for xy in STROKES[digit].split()]) - (2.0, 4.0)
    points = points * (2.8, 2.2) + rng.normal(0, 0.4, points.shape)
    points = points @ (np.eye(2) + rng.uniform(-0.15, 0.15, (2, 2))) + SIDE / 2
    canvas = np.zeros((SIDE * OVERSAMPLING,) * 2, np.uint8)
    stroke = (points * OVERSAMPLING).astype(np.int32)
    cv2.polylines(canvas, [stroke], False, 255, thickness=int(rng.integers(11, 16)))
    return cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


@DATASETS.register_module()
class DrawnDigits(BouncingDigits):
    """Like Moving MNIST, with digits drawn afresh for each split.

    Args:
        data_root: Ignored, so that ``--data-root`` suits every config.
    """

    def __init__(self, split: str, data_root: str | None = None, **clip_args: Any) -> None:
        super().__init__(split, **clip_args)
        rng = np.random.default_rng(SPLITS.index(split))
        classes = np.arange(VARIANTS) % 10
        self.use_images(np.stack([draw_digit(digit, rng) for digit in classes.tolist()]), classes)

    def describe(self) -> dict[str, Any]:
        return dict(super().describe(), data='drawn digits')
