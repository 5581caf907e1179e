"""A user's own videos."""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mmvidpred.config import SPLITS
from mmvidpred.datasets.stored import StoredClips, Video
from mmvidpred.errors import MediaError, UserError, check_names
from mmvidpred.io.pixels import fit
from mmvidpred.io.reading import find_sources, open_source
from mmvidpred.registry import DATASETS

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


def split_by_name(names: Sequence[str]) -> list[str]:
    """Each video's split follows from a hash of its own name.

    A split that this leaves empty borrows a video. Adding names can end such a loan, but
    never moves a training video into a held-out split.
    """
    digests = [
        hashlib.sha256(n.casefold().encode(errors='surrogateescape')).digest() for n in names
    ]
    shares = [int.from_bytes(digest[:4]) / 2**32 for digest in digests]
    splits = ['test' if s < HELD_OUT else 'val' if s < 2 * HELD_OUT else 'train' for s in shares]
    ranked = sorted(range(len(names)), key=shares.__getitem__)
    for split in ('test', 'val', 'train'):
        if splits and split not in splits:
            largest = max(SPLITS, key=splits.count)
            splits[next(i for i in ranked if splits[i] == largest)] = split
    return splits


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
        split_by: ``video``, ``time`` or ``auto``, which is by video from ten videos on. By
            time, the end of each video is held out, after a gap of one context.
        trained_on: What a model's training set gave as its ``frames_used``. Those frames
            are left out, so a test stays fair after the folder or the clip length changes.
    """

    def __init__(
        self, split_by: str = 'auto', trained_on: dict[str, int] | None = None, **folder_args: Any
    ) -> None:
        super().__init__(**folder_args)
        check_names('split_by', [split_by], ('auto', 'video', 'time'))
        videos = self._without_copies(self.open_long_enough(self.paths))
        in_time = [
            split_in_time(len(v.frames), self.clip.length, self.clip.context) for v in videos
        ]
        if split_by == 'auto':
            can_cut = any(parts['test'] for parts in in_time)
            split_by = 'time' if len(videos) < MIN_VIDEOS and can_cut else 'video'
        self.split_by, self.frames_used = split_by, {}
        by_name = split_by_name([video.name for video in videos])
        for video, parts, split in zip(videos, in_time, by_name, strict=True):
            whole = range(len(video.frames) if split == self.split else 0)
            frames, key = (
                parts[self.split] if split_by == 'time' else whole,
                video.frames.digest[:16],
            )
            first = max(frames.start, (trained_on or {}).get(key, 0))
            video.starts = self.starts_within(range(first, frames.stop))
            if frames:
                self.frames_used[key] = frames.stop
        shortest = 3 * self.clip.length + 2 * self.clip.context
        self.index_clips(
            videos,
            if_empty=f'{self.root}: no {self.split} clips in its {len(videos)} usable videos; it '
            f'takes three videos of {self.clip.length * self.clip.stride} frames or one of '
            f'{shortest * self.clip.stride}. Add videos, lower clip.context or clip.horizon, '
            'or train with --no-validate',
        )

    def _without_copies(self, videos: Sequence[Video]) -> list[Video]:
        """Keep one of the videos with the same frames, or a copy could leak into the test."""
        originals: dict[str, Video] = {}
        for video in sorted(videos, key=lambda v: (v.path.stat().st_mtime_ns, v.name)):
            original = originals.setdefault(video.frames.digest, video)
            if original is not video:
                self.problems[video.name] = f'a copy of {original.name}'
        return [video for video in videos if video.name not in self.problems]

    def describe(self) -> dict[str, Any]:
        # Unusable files belong to no split, so they leave this one whole.
        return dict(
            super().describe(),
            data=f'the folder {self.root.resolve().name}',
            split=self.split,
            rule=f'split by {self.split_by}',
            complete=True,
        )
