"""Clips cut from videos on disk."""

import logging
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from mmengine.logging import print_log
from tqdm import tqdm

from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.cache import CachedArray, fingerprint
from mmvidpred.datasets.cache_space import Lease
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.datasets.signatures import CHECKSUM, DIMENSIONS, Signature, hash_words, sign_frame
from mmvidpred.errors import MediaError, UserError
from mmvidpred.hardware import choose_device
from mmvidpred.io.finding import Entry
from mmvidpred.io.pixels import to_tensor

FLOW_CHUNK = 16
MAX_LISTED = 30


@dataclass
class Video:
    """One source, its cached arrays, and the runs of frames at which its clips start."""

    name: str
    entry: Entry
    frames: CachedArray
    flow: CachedArray | None = None
    starts: list[range] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return self.frames.digest[:16]


class StoredClips(ClipDataset):
    """Decodes each video once into the cache, and indexes clips without listing them.

    A subclass calls :meth:`open_videos`, sets each video's ``starts``, and hands them
    to :meth:`index_clips`.

    Attributes:
        problems: The cause for each video that is left out or cut short.
        notes: What else a reader of its scores must know.
    """

    def __init__(self, **clip_args: Any) -> None:
        super().__init__(**clip_args)
        self._lease = Lease()
        self.problems: dict[str, str] = {}
        self.notes: list[str] = []

    @abstractmethod
    def decode(self, entry: Entry, step: int) -> Iterator[np.ndarray]:
        """Yield every ``step``-th frame at the clip's size, or raise MediaError."""

    @abstractmethod
    def estimate_length(self, entry: Entry) -> int:
        """Roughly how many frames a source has, without decoding it."""

    def open_videos(self, entries: dict[str, Entry]) -> list[Video]:
        """Cache the named sources; those that cannot be read go to ``problems``."""
        shape, stride = (*self.clip.size, self.clip.channels), self.clip.stride
        videos = []
        for name, entry in entries.items():
            key = [self.decode.__qualname__, stride, fingerprint(entry.files)]
            videos.append(Video(name, entry, CachedArray(key, shape, 'uint8')))
            self.files += entry.files
        arrays = [video.frames for video in videos]
        pending = self._reserve(videos, arrays, lambda v: self.estimate_length(v.entry) // stride)
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            done = pool.map(self._cache_frames, [video for video, _ in pending])
            list(tqdm(done, 'Decoding', len(pending), unit='video', delay=1))
        if pending:
            self._lease.make_room()  # the lengths were estimates
        return [video for video in videos if video.name not in self.problems]

    def _reserve(
        self, videos: Sequence[Video], arrays: list[CachedArray], length: Callable[[Video], int]
    ) -> list[tuple[Video, CachedArray]]:
        """Protect each video's array in the cache, and make room for those still to be filled."""
        self._lease.hold(array.path.parent for array in arrays)
        for array in arrays:
            array.look_up()
        pending = [
            (v, array) for v, array in zip(videos, arrays, strict=True) if array.length is None
        ]
        self._lease.make_room(sum(length(video) * array.item_bytes for video, array in pending))
        return pending

    def _cache_frames(self, video: Video) -> None:
        try:
            video.frames.fill(partial(self.decode, video.entry, self.clip.stride))
        except MediaError as error:
            file = video.entry.files[0]
            cause = str(error).removeprefix(f'{file}: ').removeprefix(f'{file.parent}: ')
            self.problems[video.name] = cause

    def sign(self, videos: Sequence[Video]) -> list[Signature]:
        """Signatures of all the videos' frames, those that the stride skips too."""

        def compute(video: Video) -> Iterator[np.ndarray]:
            if self.clip.stride > 1:
                return map(sign_frame, self.decode(video.entry, 1))
            return (sign_frame(video.frames.read(i, 1)[0]) for i in range(len(video.frames)))

        arrays = [CachedArray([v.frames.name, CHECKSUM], (DIMENSIONS,), 'float32') for v in videos]
        for video, array in self._reserve(videos, arrays, lambda video: len(video.frames)):
            array.fill(partial(compute, video))
        return [
            Signature(array.read(0, len(array)), hash_words(video.name))
            for video, array in zip(videos, arrays, strict=True)
        ]

    def frames_used(self, video: Video) -> int:
        """How many of a video's frames, from the first, belong to this split."""
        return len(video.frames)

    @cached_property
    def record(self) -> TrainingRecord:
        """What a model that trains on these clips has seen."""
        signed = zip(self.videos, self.sign(self.videos), strict=True)
        used = {video.digest: (signature, self.frames_used(video)) for video, signature in signed}
        return TrainingRecord.of(used, self.clip.stride)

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
        if len(lines) > MAX_LISTED:
            lines[MAX_LISTED:] = ["…; a test's metrics.json lists them all"]
        heading = f'{len(self.problems)} videos are left out or cut short:'
        print_log('\n  '.join([heading, *lines]), 'current', logging.WARNING)

    def _cache_flow(self, estimator: Any) -> None:
        def compute(frames: CachedArray) -> Iterator[np.ndarray]:
            for start in range(0, len(frames) - 1, FLOW_CHUNK):
                chunk = frames.read(start, min(FLOW_CHUNK + 1, len(frames) - start))
                yield estimator(to_tensor(chunk)[None].to(device))[0].half().cpu().numpy()

        device = choose_device(self.device if estimator.is_learned else 'cpu')
        estimator.to(device)
        identity, shape = estimator.identity(), (2, *estimator.flow_size(self.clip.size))
        arrays = [CachedArray([v.frames.name, identity], shape, 'float16') for v in self.videos]
        pending = self._reserve(self.videos, arrays, lambda video: len(video.frames))
        for video, flow in tqdm(pending, 'Computing flow', unit='video', delay=1):
            flow.fill(partial(compute, video.frames))
        for video, flow in zip(self.videos, arrays, strict=True):
            video.flow = flow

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
            notes=self.notes,
        )
