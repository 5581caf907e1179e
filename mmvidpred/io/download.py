"""Downloads that can be interrupted and run again."""

import hashlib
import zipfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from shutil import copyfileobj
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock
from tqdm import tqdm

from mmvidpred.errors import UserError
from mmvidpred.io.files import atomic_path, require_space

TIMEOUT = 30


def matches(path: Path, checksum: str | None) -> bool:
    """Whether a file has the ``algorithm:hex`` checksum, if one is known."""
    if checksum is None:
        return True
    algorithm, expected = checksum.split(':')
    with path.open('rb') as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def download(
    url: str, path: Path, checksum: str | None = None, verify: Callable[[Path], None] | None = None
) -> Path:
    """Fetch ``url`` unless ``path`` is there already, continuing an earlier attempt.

    Args:
        verify: For a file in the cache that has no known checksum. It raises UserError for one
            that is unusable, such as a login page, which is then not kept.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f'.{path.name}.download')
    with FileLock(path.with_name(f'.{path.name}.lock')):
        if path.exists() and _fault(path, verify):
            path.unlink()
        if path.exists():
            if not matches(path, checksum):
                raise UserError(f'{path}: wrong checksum; delete it to download it again')
            return path
        try:
            _continue_download(url, partial, path.name)
        except (OSError, HTTPException) as error:
            raise UserError(f'{url}: download failed ({error}); run again to continue') from error
        if not matches(partial, checksum):
            partial.unlink()
            raise UserError(f'{url}: wrong checksum; the download was discarded')
        if fault := _fault(partial, verify):
            partial.unlink()
            raise UserError(f'{url}: {fault}; the download was discarded')
        return partial.replace(path)


def _fault(path: Path, verify: Callable[[Path], None] | None) -> str | None:
    try:
        return verify(path) if verify else None
    except UserError as error:
        return str(error).removeprefix(f'{path}: ')


def _continue_download(url: str, partial: Path, label: str) -> None:
    done = partial.stat().st_size if partial.exists() else 0
    request = Request(url, headers={'Range': f'bytes={done}-'} if done else {})
    try:
        response = urlopen(request, timeout=TIMEOUT)
    except HTTPError as error:
        if error.code != 416 or not done:
            raise
        partial.unlink()  # the server has nothing beyond what we hold: start over
        return _continue_download(url, partial, label)
    with response:
        done = done if response.status == 206 else 0
        length = response.headers.get('Content-Length')
        total = done + int(length) if length else None
        with (
            partial.open('ab' if done else 'wb') as file,
            tqdm.wrapattr(file, 'write', total=total, initial=done, desc=label) as counted,
        ):
            copyfileobj(response, counted)
    if total is not None and partial.stat().st_size < total:
        raise OSError('the connection closed early')


def unpack(archive: Path, folder: Path, suffix: str) -> None:
    """Copy the members that end in ``suffix`` straight into ``folder``.

    Only each member's last name is used, so none can land elsewhere or become a link.
    """
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [m for m in zipped.infolist() if m.filename.endswith(suffix)]
            require_space(folder, sum(m.file_size for m in members), f'unpacking {archive.name}')
            for member in members:
                target = folder / Path(member.filename).name
                with zipped.open(member) as source, atomic_path(target) as scratch:
                    scratch.write_bytes(source.read())
    except zipfile.BadZipFile as error:
        archive.unlink()
        raise UserError(f'{archive}: damaged ({error}); run again to download it anew') from error
