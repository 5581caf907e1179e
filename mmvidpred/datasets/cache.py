"""Decoded frames and flow on disk, shared by all runs of one user."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from mmengine.logging import print_log

from mmvidpred.errors import UserError
from mmvidpred.io.files import PARTIAL, atomic_path, cache_dir, write_json

VERSION = 2


def fingerprint(files: Sequence[Path]) -> list:
    """Changes whenever one of a video's files does."""
    stats = [(file.name, file.stat()) for file in files if file.is_file()]
    stamps = [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats]
    return [str(files[0].resolve()), stamps]


class CachedArray:
    """A sequence of equal-shaped items, computed once and then memory-mapped.

    Args:
        key: Plain data naming all that the content depends on.
        shape: Shape of one item.

    Attributes:
        length: None until it is stored, or :meth:`look_up` finds it.
        digest: A hash of what is stored.
    """

    def __init__(self, key: Any, shape: tuple[int, ...], dtype: str) -> None:
        self.shape, self.dtype = shape, dtype
        self.item_bytes = int(np.prod(shape)) * np.dtype(dtype).itemsize
        self.name = hashlib.sha256(json.dumps([VERSION, key, shape, dtype]).encode()).hexdigest()
        self.path = cache_dir() / 'arrays' / self.name[:32] / 'items.bin'
        self.length: int | None = None

    def look_up(self) -> None:
        with suppress(OSError, ValueError, TypeError):
            length, self.digest = json.loads(self.path.with_suffix('.json').read_bytes())
            if self.path.stat().st_size == length * self.item_bytes:
                self.length = length

    def fill(self, compute: Callable[[], Iterable[np.ndarray]]) -> None:
        """Store what ``compute`` yields, unless this or another process has done so."""
        if self.length is not None:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix('.lock')):
            self.look_up()
            if self.length is not None:
                return
            if self.path.exists():
                message = f'{self.path}: truncated cache file; rebuilding it'
                print_log(message, 'current', logging.WARNING)
            for abandoned in self.path.parent.glob(f'{PARTIAL}*'):
                abandoned.unlink()
            digest = hashlib.sha256()
            with atomic_path(self.path) as scratch, scratch.open('wb') as file:
                for items in compute():
                    data = items.astype(self.dtype, copy=False).tobytes()
                    file.write(data)
                    digest.update(data)
            length = self.path.stat().st_size // self.item_bytes
            write_json(self.path.with_suffix('.json'), [length, digest.hexdigest()])
            self.look_up()

    def __len__(self) -> int:
        return self.length or 0

    def read(self, start: int, count: int) -> np.ndarray:
        """Copy items out. No mapping stays open, so memory does not grow with the data."""
        try:
            offset, shape = start * self.item_bytes, (count, *self.shape)
            return np.array(np.memmap(self.path, self.dtype, 'r', offset, shape))
        except (OSError, ValueError) as error:
            raise UserError(
                f'{self.path}: cache file truncated or removed; run again to rebuild it'
            ) from error
