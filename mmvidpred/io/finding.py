"""Finding the videos below a folder. Whatever could be one is either found or listed."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mmvidpred.errors import MediaError
from mmvidpred.io.reading import is_still, is_visible, open_sequences, open_source
from mmvidpred.io.sources import Source

# Any other file is tried as a video.
NOT_VIDEOS = frozenset(
    '.txt .md .csv .tsv .lst .list .json .jsonl .xml .yml .yaml .ini .cfg .log .db .srt .vtt .pdf '  # noqa: SIM905
    '.html .py .ipynb .sh .xmp .thm .aae .mp3 .wav .flac .m4a .pth .safetensors .onnx .pkl'.split()
)
_RUN_FOLDER = re.compile(r'\d{8}_\d{6}')
_RUN_FILES = {'last_checkpoint', 'model.safetensors', 'metrics.npz'}
_RUN_OUTPUTS = {'pictures', 'previews', 'analysis', 'examples.npz', *_RUN_FILES}


@dataclass
class Entry:
    """One video, not yet opened."""

    files: list[Path]
    open: Callable[[], Source]
    gaps: list[int] = field(default_factory=list)

    @classmethod
    def of_file(cls, path: Path) -> Entry:
        return cls([path], partial(open_source, path))


@dataclass
class Listing:
    """Videos and the reasons for what was passed over, both by their paths below the root."""

    videos: dict[str, Entry] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    work_folders: list[str] = field(default_factory=list)


def find_videos(root: Path) -> Listing:
    """Every video file, array and sequence of pictures at or below ``root``."""
    listing, visited = Listing(), set()
    base = root if root.is_dir() else root.parent

    def name_of(path: str | Path) -> str:
        return unicodedata.normalize('NFC', Path(path).relative_to(base).as_posix())

    def unreadable(error: OSError) -> None:
        listing.problems[name_of(error.filename)] = f'cannot be listed: {error.strerror}'

    if root.is_file():
        return Listing({name_of(root): Entry.of_file(root)})
    for top, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
        folder, ours = Path(top), _our_outputs(Path(top), {*folders, *names})
        if folder.resolve() in visited:  # a link back up the tree
            folders.clear()
            continue
        visited.add(folder.resolve())
        if ours & _RUN_OUTPUTS and folder != root:
            listing.work_folders.append(name_of(folder))
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if is_visible(name) and name not in ours)
        files = [folder / name for name in sorted(names) if is_visible(name) and name not in ours]
        _list_files([f for f in files if f.suffix.lower() not in NOT_VIDEOS], listing, name_of)
    listing.videos = dict(sorted(listing.videos.items()))
    return listing


def _our_outputs(folder: Path, names: set[str]) -> set[str]:
    """The names that a run or a test writes here, if one does."""
    logs = {n for n in names if _RUN_FOLDER.fullmatch(n) and (folder / n / f'{n}.log').exists()}
    if logs or names & _RUN_FILES:
        return logs | _RUN_OUTPUTS
    shown = {'test.png', 'test.gif'}  # of --show-dir
    return shown if shown <= names else set()


def _list_files(files: list[Path], listing: Listing, name_of: Callable[[str | Path], str]) -> None:
    stills = {path for path in files if is_still(path)}
    videos = [path for path in files if path not in stills]
    listing.videos.update({name_of(path): Entry.of_file(path) for path in videos})
    with_thumbnail = {path.stem for path in videos}
    pictures = sorted(path for path in stills if path.stem not in with_thumbnail)
    if len(pictures) < 2:
        return
    folder = pictures[0].parent
    try:
        sequences = [sequence for sequence in open_sequences(pictures) if sequence.length > 1]
    except MediaError as error:
        listing.problems[name_of(folder)] = str(error).removeprefix(f'{folder}: ')
        return
    for sequence in sequences:
        entry = Entry(sequence.files, partial(lambda own: own, sequence), list(sequence.gaps))
        listing.videos[name_of(sequence.name)] = entry
    loose = sorted(set(pictures).difference(*(sequence.files for sequence in sequences)))
    if len(loose) > 1:
        cause = f'one of {len(loose)} pictures here that are in no numbered sequence'
        listing.problems[name_of(loose[0])] = cause
