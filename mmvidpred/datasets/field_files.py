"""Physical fields in numpy files, read a few frames at a time."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import numpy as np

from mmvidpred.datasets.cache import CachedArray, fingerprint
from mmvidpred.datasets.cache_space import Lease
from mmvidpred.errors import UserError
from mmvidpred.io.array_source import ARRAY_SUFFIXES, CHUNK_BYTES, map_array

LAYOUTS = 'T H W, T C H W or N T C H W'


class FieldArray:
    """One array of sequences. A file is mapped anew for each read, which keeps memory flat.

    Attributes:
        shape: ``N T C H W``, whichever of those axes the array has.
        dtype: Of what is read: float32, unless that would lose digits.
    """

    def __init__(self, source: Path | np.ndarray, name: str, lease: Lease | None = None) -> None:
        self.source, self.name, self.lease = source, name, lease
        array = self._array()
        if array.ndim not in (3, 4, 5) or not array.size:
            raise UserError(f'{name}: shape {array.shape} is empty, or is not {LAYOUTS}')
        self.ndim, self.shape = array.ndim, self._all_axes(array).shape
        self.dtype = np.dtype(np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)

    def _array(self) -> np.ndarray:
        return map_array(self.source) if isinstance(self.source, Path) else self.source

    @staticmethod
    def _all_axes(array: np.ndarray) -> np.ndarray:
        return np.expand_dims(array, {3: (0, 2), 4: (0,), 5: ()}[array.ndim])

    def shape_for(self, frames: int) -> tuple[int, ...]:
        """The array's own shape, with another number of frames."""
        time = int(self.ndim == 5)
        own = self._array().shape
        return *own[:time], frames, *own[time + 1 :]

    def read(self, sequence: int, times: range, *window: slice) -> np.ndarray:
        """``T C H W``, within an optional ``window`` of rows and columns."""
        chosen: Any = self._all_axes(self._array())[sequence, times.start : times.stop : times.step]
        frames = np.ma.filled(chosen[..., *window].astype(self.dtype, order='C'), np.nan)
        if np.isinf(frames).any():
            raise UserError(f'{self.name}: holds infinite values; mark missing data with NaN')
        return np.asarray(frames)

    def chunks(self, sequence: int, times: range) -> Iterator[np.ndarray]:
        length = max(1, CHUNK_BYTES // (8 * int(np.prod(self.shape[2:]))))
        for start in range(0, len(times), length):
            yield self.read(sequence, times[start : start + length])

    def digest(self, sequence: int) -> str:
        """Recognises a sequence under another name, or at another place in a file."""
        digest = hashlib.blake2b(digest_size=8)
        for frames in self.chunks(sequence, range(self.shape[1])):
            digest.update(np.nan_to_num(frames).astype(np.float32).data)
        return digest.hexdigest()


def open_fields(path: Path) -> dict[str, FieldArray]:
    """The array of a ``.npy`` file, or those of three or more axes in a ``.npz``, by name."""
    if path.suffix.lower() not in ARRAY_SUFFIXES:
        raise UserError(f'{path}: physical fields are read from .npy or .npz files')
    if path.suffix.lower() == '.npy':
        return {path.stem: FieldArray(path, str(path))}
    lease, arrays = Lease(), {}
    try:
        with ZipFile(path) as archive:
            for member in archive.namelist():
                if _count_axes(archive, member) > 2:
                    key, unpacked = Path(member).stem, _unpack(archive, member, path, lease)
                    arrays[key] = FieldArray(unpacked, f'{path} ({key})', lease)
    except (BadZipFile, ZlibError, EOFError, ValueError) as error:
        raise UserError(f'{path}: damaged, or not a .npz file of {LAYOUTS} numbers') from error
    if not arrays:
        raise UserError(f'{path}: has no array that is {LAYOUTS}')
    return arrays


def only_array(arrays: dict[str, FieldArray], path: Path) -> FieldArray:
    if len(arrays) > 1:
        raise UserError(
            f'{path}: holds several arrays ({", ".join(arrays)}); '
            'stack them as the channels of one, or save each in a file of its own'
        )
    return next(iter(arrays.values()))


def _count_axes(archive: ZipFile, member: str) -> int:
    with archive.open(member) as file:
        is_first = np.lib.format.read_magic(file) == (1, 0)
        read = getattr(np.lib.format, f'read_array_header_{1 if is_first else 2}_0')
        return len(read(file)[0])


def _unpack(archive: ZipFile, member: str, path: Path, lease: Lease) -> Path:
    """Into the cache, since numpy cannot map an array within an archive."""

    def pieces() -> Iterator[np.ndarray]:
        lease.make_room(archive.getinfo(member).file_size)
        with archive.open(member) as file:
            for piece in iter(partial(file.read, CHUNK_BYTES), b''):
                yield np.frombuffer(piece, np.uint8)

    stored = CachedArray([fingerprint([path]), member], (), 'uint8')
    lease.hold([stored.path.parent])
    stored.fill(pieces)
    return stored.path
