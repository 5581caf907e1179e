"""Clips cut from videos on disk."""

import logging
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.device import get_device
from mmengine.logging import print_log
from tqdm import tqdm

from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.cache import CachedArray, fingerprint
from mmvidpred.errors import MediaError, UserError
from mmvidpred.io.files import cache_dir, require_space
from mmvidpred.io.pixels import to_tensor

FLOW_CHUNK = 16


@dataclass
class Video:
    """One source, its cached arrays, and the runs of frames at which its clips start."""

    name: str
    path: Path
    frames: CachedArray
    flow: CachedArray | None = None
    starts: list[range] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)


class StoredClips(ClipDataset):
    """Decodes each video once into the cache, and indexes clips without listing them.

    A subclass calls :meth:`open_videos`, sets each video's ``starts``, and hands them
    to :meth:`index_clips`.
    """

    def __init__(self, **clip_args: Any) -> None:
        super().__init__(**clip_args)
        self.problems: dict[str, str] = {}

    @abstractmethod
    def decode(self, path: Path) -> Iterator[np.ndarray]:
        """Yield every ``stride``-th frame at the clip's size, or raise MediaError."""

    @abstractmethod
    def estimate_length(self, path: Path) -> int:
        """Roughly how many frames a source has, without decoding it."""

    def open_videos(self, paths: dict[str, Path]) -> list[Video]:
        """Cache the named sources; those that cannot be read go to ``problems``."""
        shape = (*self.clip.size, self.clip.channels)
        videos = []
        for name, path in paths.items():
            key = [self.decode.__qualname__, self.clip.stride, fingerprint(path)]
            videos.append(Video(name, path, CachedArray(key, shape, 'uint8')))
        pending = [video for video in videos if video.frames.length is None]
        if pending:
            frames = sum(self.estimate_length(v.path) for v in pending) // self.clip.stride
            _require_cache_space(frames * pending[0].frames.item_bytes)
            with ThreadPoolExecutor(torch.get_num_threads()) as pool:
                done = pool.map(self._cache_frames, pending)
                list(tqdm(done, 'Decoding', len(pending), unit='video', delay=1))
        return [video for video in videos if video.name not in self.problems]

    def _cache_frames(self, video: Video) -> None:
        try:
            video.frames.fill(partial(self.decode, video.path))
        except MediaError as error:
            self.problems[video.name] = str(error).removeprefix(f'{video.path}: ')

    def index_clips(self, videos: Sequence[Video], if_empty: str) -> None:
        """Adopt the videos that have clips, cache their flow and report the problems."""
        if self.problems:
            self._report_problems()
        self.videos = [video for video in videos if any(video.starts)]
        self._runs = [(i, run) for i, v in enumerate(self.videos) for run in v.starts if run]
        self._offsets = [0, *accumulate(len(run) for _, run in self._runs)]
        if not self._runs:
            raise UserError(if_empty)
        if self.flow is not None:
            self._cache_flow(self.flow)
            self.flow = None  # loader workers need no copy of it

    def _report_problems(self) -> None:
        missing = [name for name, cause in self.problems.items() if cause == 'missing']
        lines = [f'{n}: {cause}' for n, cause in sorted(self.problems.items()) if n not in missing]
        if missing:
            lines.append(f'{len(missing)} missing: {", ".join(missing[:3])}, …')
        heading = f'{len(self.problems)} videos are left out or cut short:'
        print_log('\n  '.join([heading, *lines]), 'current', logging.WARNING)

    def _cache_flow(self, estimator: Any) -> None:
        def compute(frames: CachedArray) -> Iterator[np.ndarray]:
            for start in range(0, len(frames) - 1, FLOW_CHUNK):
                chunk = frames.read(start, min(FLOW_CHUNK + 1, len(frames) - start))
                yield estimator(to_tensor(chunk)[None].to(device))[0].half().cpu().numpy()

        device = get_device() if estimator.is_learned else 'cpu'
        estimator.to(device)
        identity, pending = estimator.identity(), []
        for video in self.videos:
            video.flow = CachedArray([video.frames.name, identity], (2, *self.clip.size), 'float16')
            if video.flow.length is None:
                pending.append((video.frames, video.flow))
        _require_cache_space(sum(len(frames) * flow.item_bytes for frames, flow in pending))
        for frames, flow in tqdm(pending, 'Computing flow', unit='video', delay=1):
            flow.fill(partial(compute, frames))

    def count_clips(self) -> int:
        return self._offsets[-1]

    def locate(self, index: int) -> tuple[int, int]:
        """The video, as an index into ``videos``, and the first frame of a clip."""
        run = bisect_right(self._offsets, index) - 1
        video_id, starts = self._runs[run]
        return video_id, starts[index - self._offsets[run]]

    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        video_id, start = self.locate(index)
        video = self.videos[video_id]
        frames = video.frames.read(start, self.clip.length)
        clip = dict(frames=frames, video_id=video_id, labels=video.labels)
        if video.flow is not None:
            clip['flow'] = torch.from_numpy(video.flow.read(start, self.clip.length - 1))
        return clip

    def describe(self) -> dict[str, Any]:
        return dict(
            videos=[video.name for video in self.videos],
            complete=not self.problems,
            problems=dict(sorted(self.problems.items())),
        )


def _require_cache_space(size: int) -> None:
    require_space(cache_dir(), size, 'the cache (MMVIDPRED_CACHE moves it)')
