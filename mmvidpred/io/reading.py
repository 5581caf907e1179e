"""Opening whatever a user gives us."""

import os
import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from mmvidpred.errors import MediaError
from mmvidpred.io.array_source import ARRAY_SUFFIXES, ArraySource, open_array
from mmvidpred.io.frame_names import find_sequences, normal_name
from mmvidpred.io.picture_source import (
    PICTURE_SUFFIXES,
    PictureSequence,
    PictureStack,
    has_pages,
    read_picture,
)
from mmvidpred.io.sources import Source
from mmvidpred.io.video_source import VideoSource

_SYSTEM_NAMES = ('.', '@eaDir', '@Recycle', '@__thumb', '#recycle', '__MACOSX', '$RECYCLE')


def is_visible(name: str) -> bool:
    """False for what systems leave in folders: ``._a.png``, ``.DS_Store``, ``@eaDir``."""
    return not name.startswith(_SYSTEM_NAMES)


def is_still(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not has_pages(path)


def open_source(source: str | Path | np.ndarray, video: type[VideoSource] = VideoSource) -> Source:
    """Open one video: a file, a folder of its frames, or an array.

    Args:
        video: Reads a video file.
    """
    if isinstance(source, np.ndarray):
        return ArraySource(lambda: source, 'the array', [])
    path = Path(source)
    if path.is_dir():
        return _open_folder(path)
    if not path.is_file():
        raise MediaError(f'{path}: no such file or folder')
    if path.stat().st_size == 0:
        raise MediaError(f'{path}: the file is empty')
    suffix = path.suffix.lower()
    if suffix in ARRAY_SUFFIXES:
        return open_array(path)
    # FFmpeg notices a GIF that is cut short, and Pillow does not.
    return PictureStack(path) if suffix in PICTURE_SUFFIXES - {'.gif'} else video(path)


def _open_folder(folder: Path) -> Source:
    files = sorted(path for path in folder.iterdir() if is_visible(path.name))
    pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    stills = [path for path in pictures if is_still(path)]
    sequences = open_sequences(stills)
    if len(sequences) > 1:
        first, second = (sequence.files[0].name for sequence in sequences[:2])
        raise MediaError(
            f'{folder}: {first} and {second} are of two sequences; give a folder with only one'
        )
    if sequences:
        return sequences[0]
    if stills:
        raise MediaError(f'{folder}: its pictures have no numbers to give their order')
    if pictures:
        raise MediaError(f'{folder}: each file is a video; name one, such as {pictures[0]}')
    raise MediaError(f'{folder}: has no pictures; give one video, or a folder of its frames')


def open_sequences(stills: list[Path]) -> list[PictureSequence]:
    """The sequences among one folder's pictures. One without a number is not a frame."""

    @cache
    def thumbnail(path: Path) -> np.ndarray:
        grey = read_picture(path).mean(axis=2, dtype=np.float32)
        return cv2.resize(grey, (32, 32), interpolation=cv2.INTER_AREA)

    numbered = [path for path in stills if re.search(r'\d', normal_name(path))]
    found = find_sequences(numbered, lambda a, b: np.abs(thumbnail(a) - thumbnail(b)).mean())
    sequences = []
    for each in found:
        files = each.files
        gaps = {i: f'between {files[i - 1].name} and {files[i].name}' for i in each.gaps}
        name = files[0].parent if len(found) == 1 else f'{files[0]}…'
        sequences.append(PictureSequence(os.fspath(name), files, gaps))
    return sequences
