"""Frames in a numpy array."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from mmvidpred.errors import MediaError
from mmvidpred.io.pixels import check_size
from mmvidpred.io.sources import Source

CHANNELS = (1, 3, 4)
CHUNK_BYTES = 2**24
ROUNDING = 1e-3


def white_level(dtype: np.dtype, low: float, high: float, name: object) -> int:
    """The value that means white in data of this type and range."""
    if not np.isfinite([low, high]).all():
        raise MediaError(f'{name}: holds NaN or infinite values')
    if dtype.kind in 'fb':
        if -ROUNDING <= low <= high <= 1 + ROUNDING:
            return 1
    elif 0 <= low <= high <= 255:
        return 255
    elif dtype.kind == 'u' and dtype.itemsize == 2:
        return 65535
    raise MediaError(
        f'{name}: {dtype} values span {low:g} to {high:g}, so their scale is unclear; '
        'save integers in 0–255, uint16, or floats in 0–1'
    )


def to_bytes(values: np.ndarray, white: int) -> np.ndarray:
    if white == 1:
        values = np.rint(values.astype(np.float32) * 255)
    elif white == 65535:
        values = values >> 8  # undoes both usual ways of widening: × 256 and × 257
    return values.astype(np.uint8, order='C')


class ArraySource(Source):
    """``T H W``, ``T H W C`` or ``T C H W``; an alpha channel is dropped.

    Args:
        load: Returns the array. A file is mapped anew for each chunk, which keeps memory flat.
    """

    def __init__(self, load: Callable[[], np.ndarray], name: str) -> None:
        self.load, self.name = load, name
        try:
            array = load()
        except (ValueError, EOFError, OSError) as error:
            raise MediaError(f'{name}: truncated, or not a .npy array of numbers') from error
        if not isinstance(array, np.ndarray) or array.dtype.kind not in 'uifb':
            raise MediaError(f'{name}: not an array of real numbers')
        if array.size == 0:
            raise MediaError(f'{name}: the array is empty')
        self.length = len(self._channels_last(array))
        check_size(name, *self._channels_last(array).shape[1:3])
        self.dtype, self.chunk = array.dtype, max(1, CHUNK_BYTES // array[0].nbytes)

    def _channels_last(self, array: np.ndarray) -> np.ndarray:
        if array.ndim == 3 and array.shape[2] not in CHANNELS:  # or it is one H W C picture
            return array[..., None]
        if array.ndim == 4 and array.shape[3] in CHANNELS:
            return array[..., :3]
        if array.ndim == 4 and array.shape[1] in CHANNELS:
            return np.moveaxis(array, 1, 3)[..., :3]
        raise MediaError(f'{self.name}: shape {array.shape} is not T H W, T H W C or T C H W')

    def _chunks(self, start: int, step: int) -> Iterator[np.ndarray]:
        for first in range(start, self.length, self.chunk * step):
            yield self._channels_last(self.load())[first::step][: self.chunk]

    @cached_property
    def white(self) -> int:
        if self.dtype == np.uint8:
            return 255
        extremes = np.array([(part.min(), part.max()) for part in self._chunks(0, 1)], float)
        return white_level(self.dtype, extremes.min(), extremes.max(), self.name)

    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        for chunk in self._chunks(start, step):
            yield from to_bytes(chunk, self.white)
