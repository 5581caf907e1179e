"""Keeping the cache within its size limit, without touching what any run is reading."""

import os
import shutil
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from mmvidpred.errors import UserError
from mmvidpred.io.files import cache_dir, require_space

DEFAULT_LIMIT_GB = 32


def size_limit() -> float:
    """In bytes."""
    text = os.environ.get('MMVIDPRED_CACHE_GB') or DEFAULT_LIMIT_GB
    try:
        return 1e9 * float(text)
    except ValueError:
        raise UserError(f'MMVIDPRED_CACHE_GB must be a number of gigabytes, not {text}') from None


class Lease:
    """Protects entries for as long as this object lives.

    It lists them in a file that it keeps locked. The system frees the lock however the process
    ends, so a killed run protects nothing.
    """

    def __init__(self) -> None:
        self.root = cache_dir()
        (self.root / 'leases').mkdir(parents=True, exist_ok=True)
        self.list = self.root / 'leases' / f'{uuid4().hex}.txt'
        lock = FileLock(self.list.with_suffix('.lock'), thread_local=False)
        lock.acquire()
        weakref.finalize(self, _release, lock, os.getpid())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a loader's workers are covered by their parent's

    def hold(self, entries: Iterable[Path]) -> None:
        """Protect these folders, whether they exist yet or not, and mark them as just used."""
        with FileLock(self.root / 'space.lock'), self.list.open('a', encoding='ascii') as file:
            for entry in entries:
                file.write(f'{entry.name}\n')
                with suppress(FileNotFoundError):
                    os.utime(entry)

    def make_room(self, size: int = 0) -> None:
        """Drop the entries used longest ago, until ``size`` more bytes fit under the limit."""
        with FileLock(self.root / 'space.lock'):
            held, sizes = self._held(), {}
            for entry in self.root.glob('arrays/*/'):
                with suppress(FileNotFoundError):  # another run is finishing it
                    sizes[entry] = sum(file.stat().st_size for file in entry.iterdir())
            excess = sum(sizes.values()) + size - size_limit()
            for entry in sorted(sizes, key=lambda entry: entry.stat().st_mtime_ns):
                if excess > 0 and entry.name not in held:
                    shutil.rmtree(entry)
                    excess -= sizes[entry]
        require_space(self.root, size, 'the cache (MMVIDPRED_CACHE moves it)')

    def _held(self) -> set[str]:
        held = set()
        for path in self.root.glob('leases/*.txt'):
            try:
                with FileLock(path.with_suffix('.lock'), timeout=0):
                    path.unlink()
                path.with_suffix('.lock').unlink(missing_ok=True)
            except Timeout:
                held.update(path.read_text(encoding='ascii').split())
        return held


def _release(lock: Any, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker shares the lock
        lock.release()
