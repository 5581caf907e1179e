"""A few numbers for each frame, which stay close when a video is saved again."""

import re
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import shake_128
from pathlib import PurePath
from typing import Any

import cv2
import numpy as np

from mmvidpred.io.pixels import fit

# Weight files store signatures, so these constants are part of their format.
THUMBNAIL, DIMENSIONS, STEPS_PER_LEVEL = 16, 32, 4
_BITS = np.unpackbits(np.frombuffer(shake_128(b'mmvidpred').digest(1024), np.uint8))
_SIGNS = (2 * _BITS.astype(np.float32) - 1).reshape(-1, DIMENSIONS)
_PROJECTION = (_SIGNS - _SIGNS.mean(axis=0)) / THUMBNAIL
_PROJECTION[:, 0] = 2 / THUMBNAIL**2  # the overall brightness counts less, as codecs shift it
CHECKSUM = zlib.crc32(_PROJECTION.tobytes())


def sign_frame(frame: np.ndarray) -> np.ndarray:
    """Sums of a frame's grey thumbnail under fixed random signs.

    Two signatures differ by about as many grey levels as their thumbnails do.
    """
    grey = fit(frame, frame.shape[:2], 1).astype(np.float32)
    thumbnail = cv2.resize(grey, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA)
    return thumbnail.ravel() @ _PROJECTION


def hash_words(name: str) -> list[int]:
    """Shows that ``7 (sent).mp4`` is named after ``7.mov``, without storing either name."""
    words = re.findall(r'\d+|[^\W\d_]+', PurePath(name).stem.casefold())
    return [zlib.crc32(word.encode()) for word in words]


@dataclass(eq=False)
class Signature:
    """What identifies one video.

    Attributes:
        frames: :func:`sign_frame` of every ``step``-th frame.
        words: :func:`hash_words` of its name.
    """

    frames: np.ndarray
    words: list[int]
    step: int = 1

    def __len__(self) -> int:
        return (len(self.frames) - 1) * self.step + 1

    def pack(self, step: int = 1) -> dict[str, Any]:
        """As plain data, keeping every ``step``-th of its frames."""
        levels = np.rint(self.frames[::step] * STEPS_PER_LEVEL).astype('<i2')
        changes = np.diff(levels, axis=0, prepend=np.zeros_like(levels[:1]))
        by_byte = changes.view(np.uint8).T  # small changes then compress to about half
        text = b64encode(zlib.compress(by_byte.tobytes())).decode()
        return dict(frames=text, words=self.words, step=self.step * step)

    @classmethod
    def unpack(cls, packed: dict[str, Any], max_frames: int) -> Signature:
        data = zlib.decompressobj().decompress(
            b64decode(packed['frames']), 2 * DIMENSIONS * max_frames
        )
        changes = np.frombuffer(data, np.uint8).reshape(2 * DIMENSIONS, -1).T.copy().view('<i2')
        frames = changes.cumsum(axis=0, dtype='<i2').astype(np.float32) / STEPS_PER_LEVEL
        return cls(frames, list(packed['words']), max(1, int(packed['step'])))
