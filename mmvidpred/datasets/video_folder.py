"""A user's own videos."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mmvidpred.datasets.stored import StoredClips, Video
from mmvidpred.errors import MediaError, UserError, check_names
from mmvidpred.io.pixels import fit
from mmvidpred.io.reading import find_sources, open_source
from mmvidpred.registry import DATASETS

SPLITS = ('train', 'val', 'test')
HELD_OUT = 0.1  # for validation, and as much again for the test
MIN_VIDEOS = 10


class FolderClips(StoredClips):
    """All videos, frame folders and arrays below ``data_root``; a subclass splits them."""

    def __init__(self, data_root: str, split: str, **clip_args: Any) -> None:
        super().__init__(**clip_args)
        check_names('split', [split], SPLITS)
        self.root, self.split = Path(data_root), split
        if not self.root.exists():
            raise UserError(f'{self.root}: no such folder; point --data-root at your videos')
        base = self.root if self.root.is_dir() else self.root.parent
        found = {path.relative_to(base).as_posix(): path for path in find_sources(self.root)}
        self.paths = {unicodedata.normalize('NFC', name): found[name] for name in sorted(found)}
        if not self.paths:
            raise UserError(f'{self.root}: holds no videos, frame folders or .npy arrays')

    def estimate_length(self, path: Path) -> int:
        try:
            return open_source(path).length
        except MediaError:
            return 0  # reported when it is decoded

    def decode(self, path: Path) -> Iterator[np.ndarray]:
        for frame in open_source(path).frames(step=self.clip.stride):
            yield fit(frame, self.clip.size, self.clip.channels)

    def open_long_enough(self, paths: dict[str, Path]) -> list[Video]:
        videos = self.open_videos(paths)
        for video in videos:
            if len(video.frames) < self.clip.length:
                cause = f'too short: {len(video.frames)} frames of the {self.clip.length} in a clip'
                self.problems[video.name] = cause
        return [video for video in videos if video.name not in self.problems]

    def starts_within(self, frames: range) -> list[range]:
        """Every window for training; otherwise windows whose futures do not overlap."""
        step = 1 if self.split == 'train' else self.clip.horizon
        return [range(frames.start, frames.stop - self.clip.length + 1, step)]


def split_of(name: str) -> str:
    """A video's split follows from its own name, whatever else is in the folder."""
    digest = hashlib.sha256(name.casefold().encode(errors='surrogateescape')).digest()
    share = int.from_bytes(digest[:4]) / 2**32
    return 'test' if share < HELD_OUT else 'val' if share < 2 * HELD_OUT else 'train'


def split_in_time(frames: int, length: int, gap: int) -> dict[str, range]:
    """Give each held-out split at least one clip from the end, if training keeps one too."""
    held = max(length, int(frames * HELD_OUT))
    edge = frames - 2 * (held + gap)
    if edge < length:
        return dict(train=range(frames), val=range(0), test=range(0))
    val = range(edge + gap, edge + gap + held)
    return dict(train=range(edge), val=val, test=range(frames - held, frames))


@DATASETS.register_module()
class VideoFolder(FolderClips):
    """Splits 80/10/10 such that no frame is in two splits.

    Args:
        split_by: ``video``, ``time`` or ``auto``: by video once there are ten and each
            split gets one. By time, each video's end is held out, after a gap of one context.
    """

    def __init__(self, split_by: str = 'auto', **folder_args: Any) -> None:
        super().__init__(**folder_args)
        check_names('split_by', [split_by], ('auto', 'video', 'time'))
        videos = self._without_copies(self.open_long_enough(self.paths))
        counts = Counter(split_of(video.name) for video in videos)
        if split_by == 'auto':
            enough = len(videos) >= MIN_VIDEOS and len(counts) == len(SPLITS)
            split_by = 'video' if enough else 'time'
        self.split_by = split_by
        for video, frames in zip(videos, self._ranges(videos), strict=True):
            video.starts = self.starts_within(frames)
        shortest = 3 * self.clip.length + 2 * self.clip.context
        self.index_clips(
            videos,
            if_empty=f'{self.root}: no {self.split} clips in its {len(videos)} usable videos; it '
            f'takes three videos of {self.clip.length * self.clip.stride} frames or one of '
            f'{shortest * self.clip.stride}. Add videos, or lower clip.context or clip.horizon',
        )

    def _without_copies(self, videos: Sequence[Video]) -> list[Video]:
        """Keep one of the videos with the same frames, or a copy could leak into the test."""
        originals: dict[str, Video] = {}
        for video in sorted(videos, key=lambda v: (v.path.stat().st_mtime_ns, v.name)):
            original = originals.setdefault(video.frames.digest, video)
            if original is not video:
                self.problems[video.name] = f'a copy of {original.name}'
        return [video for video in videos if video.name not in self.problems]

    def _ranges(self, videos: Sequence[Video]) -> list[range]:
        """The frames of each video that belong to this split."""
        if self.split_by == 'video':
            splits = [split_of(video.name) for video in videos]
        else:
            parts = [
                split_in_time(len(v.frames), self.clip.length, self.clip.context) for v in videos
            ]
            if any(part['test'] for part in parts):
                return [part[self.split] for part in parts]
            # All are too short to cut, so whole ones are held out.
            splits = ['train', 'val', 'test', *['train'] * len(videos)]
        return [
            range(len(v.frames) * (s == self.split)) for v, s in zip(videos, splits, strict=False)
        ]

    def describe(self) -> dict[str, Any]:
        # Unusable files belong to no split, so they leave this one whole.
        return dict(
            super().describe(),
            data=f'videos in {self.root.resolve().name}',
            split=self.split,
            rule=f'split by {self.split_by}',
            complete=True,
        )
