"""One interface to video files, frame folders and arrays."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

import numpy as np

from mmvidpred.io.playback import Playback


class Source(ABC):
    """uint8 ``H W C`` frames as a player shows them, read one at a time. Faults raise MediaError.

    Attributes:
        length: The number of frames; for a video file, an estimate.
        files: Those that it reads.
        gaps: Each frame before which some are missing, with words that say where.
    """

    name: str
    length: int
    files: list[Path]
    playback = Playback()
    gaps: Mapping[int, str] = MappingProxyType({})

    @abstractmethod
    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        """Every ``step``-th frame from the zero-based ``start`` on."""

    def ending(self, count: int) -> Iterator[np.ndarray]:
        """The last ``count`` frames, or all if there are fewer."""
        return self.frames(max(0, self.length - count))
