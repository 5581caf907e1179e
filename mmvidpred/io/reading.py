"""Opening whatever a user gives us, and finding such things in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mmvidpred.errors import MediaError
from mmvidpred.io.array_source import ArraySource
from mmvidpred.io.folder_source import FolderSource
from mmvidpred.io.sources import IMAGE_SUFFIXES, VIDEO_SUFFIXES, Source, is_visible
from mmvidpred.io.video_source import VideoSource


def open_source(source: str | Path | np.ndarray) -> Source:
    """Open a video file, a folder of frames, a ``.npy`` file or an array."""
    if isinstance(source, np.ndarray):
        return ArraySource(lambda: source, 'the array')
    path = Path(source)
    if path.is_dir():
        return FolderSource(path)
    if not path.is_file():
        raise MediaError(f'{path}: no such file or folder')
    if path.stat().st_size == 0:
        raise MediaError(f'{path}: the file is empty')
    if path.suffix.lower() == '.npy':
        return ArraySource(lambda: np.load(path, mmap_mode='r'), str(path))
    return VideoSource(path)


def find_sources(root: Path) -> Iterator[Path]:
    """Every video, array and folder of numbered frames at or below ``root``, in no order."""
    if root.is_file():
        yield root
    visited = set()
    for folder, folders, names in os.walk(root, followlinks=True):
        if os.path.realpath(folder) in visited:  # a link back up the tree
            folders.clear()
            continue
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if is_visible(Path(name)))
        files = [path for name in names if is_visible(path := Path(folder, name))]
        videos = [path for path in files if path.suffix.lower() in {'.npy', *VIDEO_SUFFIXES}]
        yield from videos
        thumbnails = {video.stem for video in videos}
        images = [p.stem for p in files if p.suffix.lower() in IMAGE_SUFFIXES]
        if sum(bool(re.search(r'\d', stem)) for stem in images if stem not in thumbnails) > 1:
            yield Path(folder)
