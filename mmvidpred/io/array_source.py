"""Frames in a numpy array."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from mmvidpred.errors import MediaError
from mmvidpred.io.depth import to_bytes, white_level
from mmvidpred.io.pixels import check_size
from mmvidpred.io.sources import Source

ARRAY_SUFFIXES = frozenset(('.npy', '.npz'))
CHANNELS = (1, 3, 4)
CHUNK_BYTES = 2**24


def open_array(path: Path) -> ArraySource:
    """A ``.npy`` file, which is mapped, or the one video in a ``.npz`` file, which is loaded."""
    if path.suffix.lower() == '.npy':
        return ArraySource(partial(np.load, path, mmap_mode='r'), str(path), [path])
    return ArraySource(cache(partial(_only_video, path)), str(path), [path])


def map_array(path: Path) -> np.ndarray:
    """A ``.npy`` file of real numbers, without reading them."""
    try:
        array = np.load(path, mmap_mode='r')
    except (ValueError, EOFError, BadZipFile) as error:
        raise MediaError(f'{path}: truncated, or not a .npy array of numbers') from error
    if not isinstance(array, np.ndarray) or array.dtype.kind not in 'uifb':
        raise MediaError(f'{path}: not a .npy array of real numbers')
    return array


def _only_video(path: Path) -> np.ndarray:
    with np.load(path) as archive:
        videos = {name: array for name, array in archive.items() if array.ndim > 2}
    if len(videos) != 1:
        found = ', '.join(videos) or 'none'
        raise MediaError(f'{path}: needs exactly one array of frames, and has {found}')
    return videos.popitem()[1]


class ArraySource(Source):
    """``T H W``, ``T H W C`` or ``T C H W``.

    Args:
        load: Returns the array. A file is mapped anew for each chunk, which keeps memory flat.
    """

    def __init__(self, load: Callable[[], np.ndarray], name: str, files: list[Path]) -> None:
        self.load, self.name, self.files = load, name, files
        try:
            array = load()
        except MediaError:
            raise
        except (ValueError, TypeError, EOFError, OSError, BadZipFile, ZlibError) as error:
            raise MediaError(f'{name}: truncated, or not a .npy array of numbers') from error
        if not isinstance(array, np.ndarray) or array.dtype.kind not in 'uifb':
            raise MediaError(f'{name}: not an array of real numbers')
        if array.size == 0:
            raise MediaError(f'{name}: the array is empty')
        self.length, height, width, self.channels = self._channels_last(array).shape
        check_size(name, height, width)
        self.chunk = max(1, CHUNK_BYTES // array[0].nbytes)

    def _channels_last(self, array: np.ndarray) -> np.ndarray:
        if array.ndim == 3 and array.shape[2] not in CHANNELS:  # or it is one H W C picture
            return array[..., None]
        if array.ndim == 4 and array.shape[3] in CHANNELS:
            return array
        if array.ndim == 4 and array.shape[1] in CHANNELS:
            return np.moveaxis(array, 1, 3)
        raise MediaError(f'{self.name}: shape {array.shape} is not T H W, T H W C or T C H W')

    def _raw(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        for first in range(start, self.length, self.chunk * step):
            yield from self._channels_last(self.load())[first::step][: self.chunk]

    @cached_property
    def white(self) -> int:
        if self.channels == 4 and not all(_is_alpha(frame[..., 3]) for frame in self._raw()):
            raise MediaError(
                f'{self.name}: its fourth channel holds data, not transparency; '
                'save one channel or three'
            )
        return white_level((frame[..., :3] for frame in self._raw()), self.name)

    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        for frame in self._raw(start, step):
            yield to_bytes(frame[..., :3], self.white)


def _is_alpha(plane: np.ndarray) -> bool:
    """Whether most of what is not transparent is fully opaque."""
    opaque = float(plane.max())
    is_full_scale = opaque in (0, 1, 255, 65535, 255 * 256)
    return is_full_scale and bool(2 * np.sum(plane == opaque) >= np.count_nonzero(plane))
