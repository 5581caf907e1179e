"""One interface to video files, frame folders and arrays."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

DEFAULT_FPS = Fraction(25)
VIDEO_SUFFIXES = frozenset(
    '.3gp .avi .flv .gif .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .ogv .ts .webm .wmv'.split()  # noqa: SIM905
)
IMAGE_SUFFIXES = frozenset(('.bmp', '.jpeg', '.jpg', '.png', '.tif', '.tiff', '.webp'))


class Source(ABC):
    """Upright uint8 ``H W C`` frames, read one at a time. Faults raise MediaError.

    Attributes:
        length: The number of frames; for a video file, an estimate.
    """

    name: str
    length: int
    fps = DEFAULT_FPS

    @abstractmethod
    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        """Every ``step``-th frame from the zero-based ``start`` on."""

    def ending(self, count: int) -> Iterator[np.ndarray]:
        """The last ``count`` frames, or all if there are fewer."""
        return self.frames(max(0, self.length - count))


def is_visible(path: Path) -> bool:
    """False for what systems leave in folders: ``._a.png``, ``.DS_Store``, ``@eaDir``."""
    return not path.name.startswith(('.', '@', '__MACOSX', '$RECYCLE'))
