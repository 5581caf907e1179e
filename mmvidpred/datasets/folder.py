"""What all datasets share that search a folder for their videos."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from mmvidpred.datasets.stored import StoredClips, Video
from mmvidpred.errors import MediaError, UserError
from mmvidpred.io.finding import Entry, find_videos
from mmvidpred.io.pixels import fit, within_longest_side
from mmvidpred.structures import MIN_SIDE

SIZE_SAMPLE = 50  # videos that are opened to find a folder's own size


class FolderClips(StoredClips):
    """All videos, frame folders and arrays below ``data_root``; a subclass splits them.

    Args:
        size: None takes the commonest size of the videos, with no side over 640.
    """

    def __init__(
        self, data_root: str, split: str, size: int | Sequence[int] | None, **clip_args: Any
    ) -> None:
        self.root, self.split = Path(data_root), split
        if not self.root.exists():
            raise UserError(f'{self.root}: no such folder; point --data-root at your videos')
        listing = find_videos(self.root)
        self.entries, self.work_folders = listing.videos, listing.work_folders
        if not self.entries:
            causes = ''.join(f'; {n}: {cause}' for n, cause in [*listing.problems.items()][:1])
            raise UserError(f'{self.root}: holds no videos, frame folders or arrays{causes}')
        super().__init__(size=self._own_size() if size is None else size, **clip_args)
        self.problems.update(listing.problems)

    def _own_size(self) -> tuple[int, int]:
        entries, sizes = list(self.entries.values()), []
        for entry in entries[:: 1 + len(entries) // SIZE_SAMPLE]:
            with suppress(MediaError):  # reported when it is decoded
                sizes += [frame.shape[:2] for frame in islice(entry.open().frames(), 1)]
        height, width = within_longest_side(mode(sizes) if sizes else (0, 0))
        return max(height, MIN_SIDE), max(width, MIN_SIDE)

    def estimate_length(self, entry: Entry) -> int:
        try:
            return entry.open().length
        except MediaError:
            return 0  # reported when it is decoded

    def decode(self, entry: Entry, step: int) -> Iterator[np.ndarray]:
        for frame in entry.open().frames(step=step):
            yield fit(frame, self.clip.size, self.clip.channels)

    def open_long_enough(self, entries: dict[str, Entry]) -> list[Video]:
        videos = self.open_videos(entries)
        for video in videos:
            longest = max(map(len, self._stretches(video, range(len(video.frames)))))
            if longest < self.clip.length:
                between = ' between gaps' if video.entry.gaps else ''
                cause = f'too short: {longest} frames{between} of the {self.clip.length} in a clip'
                self.problems[video.name] = cause
        return [video for video in videos if video.name not in self.problems]

    def _stretches(self, video: Video, frames: range) -> list[range]:
        """Cut ``frames`` at the video's gaps."""
        cuts = [-(-gap // self.clip.stride) for gap in video.entry.gaps]
        edges = [frames.start, *(cut for cut in cuts if cut in frames), frames.stop]
        return [range(first, end) for first, end in pairwise(edges)]

    def starts_within(self, video: Video, frames: range, split: str) -> list[range]:
        """Every window for training; otherwise windows whose futures do not overlap."""
        step = 1 if split == 'train' else self.clip.horizon
        stretches = self._stretches(video, frames)
        return [range(each.start, each.stop - self.clip.length + 1, step) for each in stretches]
