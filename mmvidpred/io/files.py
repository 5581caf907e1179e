"""Writing files so that an interruption never leaves half of one."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from platformdirs import user_cache_path

from mmvidpred.errors import UserError

PARTIAL = '.partial-'


def cache_dir() -> Path:
    """``$MMVIDPRED_CACHE``, or the user's cache folder."""
    return Path(os.environ.get('MMVIDPRED_CACHE') or user_cache_path('mmvidpred'))


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, whose file or folder replaces ``path`` once it is whole."""
    path = Path(path)
    scratch = path.with_name(f'{PARTIAL}{uuid4().hex[:12]}{path.suffix}')
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if scratch.is_file():
            with scratch.open('rb+') as file:
                os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise UserError(f'{path}: cannot be written: {error.strerror or error}') from error
    finally:
        if os.path.isdir(scratch):
            shutil.rmtree(scratch)
        elif os.path.exists(scratch):
            scratch.unlink()


def protect_inputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path | None]) -> None:
    """Raise if an output is one of the inputs, under whatever name or link."""
    existing = [Path(output) for output in outputs if Path(output).exists()]
    for source in inputs if existing else ():
        for output in existing if source and Path(source).exists() else ():
            if output.samefile(str(source)):
                raise UserError(f'{output}: is the input; choose another name for the output')


def write_bytes(path: str | Path, data: bytes | memoryview) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(data)


def write_json(path: str | Path, value: Any) -> None:
    write_bytes(path, (json.dumps(value, indent=1, ensure_ascii=True) + '\n').encode())


def write_arrays(path: str | Path, arrays: dict[str, Any]) -> None:
    with atomic_path(path) as scratch:
        np.savez(scratch, **arrays)


def require_space(folder: Path, size: int, purpose: str) -> None:
    """Raise unless the disk of ``folder`` has ``size`` bytes free."""
    folder.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(folder).free
    if size > free:
        raise UserError(
            f'{folder}: not enough disk space for {purpose}: '
            f'it needs {size / 1e6:,.0f} MB and {free / 1e6:,.0f} MB are free'
        )
