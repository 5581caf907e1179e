"""KTH Actions (Schüldt, Laptev and Caputo, 2004), cut as MCnet and both papers cut it."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from mmvidpred.datasets.stored import StoredClips
from mmvidpred.errors import MediaError, UserError, check_names
from mmvidpred.io.finding import Entry
from mmvidpred.registry import DATASETS

ACTIONS = ('boxing', 'handclapping', 'handwaving', 'jogging', 'running', 'walking')
DYNAMIC = ('jogging', 'running', 'walking')
SEGMENT_LISTS = ('train_data_list_trimmed.txt', 'test_data_list.txt')
PERSONS = {'train': range(1, 15), 'val': range(15, 17), 'test': range(17, 26)}
LISTED_SEGMENTS, LISTS_CHECKSUM = 2388, 0xA527E977  # of MCnet's own lists
TYPICAL_LENGTH = 500
MAX_REPEATS = 10
_SEGMENT = re.compile(rf'(person\d\d_(?:{"|".join(ACTIONS)})_d\d)\s+(\d+)\s+(\d+)')

Segments = dict[str, list[tuple[int, int]]]


def _how_to_get(root: Path) -> str:
    return f'run `mmvidpred prepare kth --data-root {root}`, or point --data-root at your copy'


def read_segments(root: Path) -> Segments:
    """Video name to the (first, last) frame of each action, from MCnet's two lists."""
    segments: Segments = defaultdict(list)
    for path in (root / name for name in SEGMENT_LISTS):
        if not path.is_file():
            raise UserError(f'{path}: not found; {_how_to_get(root)}')
        text = path.read_text(encoding='utf-8-sig', errors='replace')
        for number, line in enumerate(text.splitlines(), start=1):
            if match := _SEGMENT.fullmatch(line.strip()):
                segments[match[1]].append((int(match[2]), int(match[3])))
            elif line.strip():
                raise UserError(f'{path}: line {number} is not "VIDEO FIRST LAST" in UTF-8')
    return dict(segments)


def describe_departure(segments: Segments) -> str | None:
    """How segments differ from MCnet's, if they do; their order and spacing do not matter."""
    lines = sorted((name, *segment) for name, own in segments.items() for segment in own)
    if zlib.crc32(json.dumps(lines).encode()) == LISTS_CHECKSUM:
        return None
    return (
        f"The segment lists are not MCnet's: they have {len(set(lines))} segments for its "
        f'{LISTED_SEGMENTS}, and {len(lines) - len(set(lines))} repeated lines, which count once'
    )


def scored_starts(name: str, first: int, last: int, length: int) -> range:
    """MCnet's test rule, which uses the list's numbers as zero-based frame indices."""
    fast = 'running' in name or 'jogging' in name
    return range(first, last - length - 1, 3 if fast else 20)


@DATASETS.register_module()
class KTH(StoredClips):
    """Clips from the official AVI files.

    Args:
        data_root: Holds the action folders and MCnet's two segment lists.
        split: ``train`` takes every window within an action; ``val`` and ``test`` follow
            MCnet's test rule.
        persons: Replaces the split's persons (1–14, 15–16 and 17–25).
        videos: Names such as ``person01_boxing_d1``; replaces ``persons``.
        balance: Draw all training videos about equally often. Otherwise those who cross
            the frame, and so have few windows, are rarely seen.
    """

    def __init__(
        self,
        data_root: str,
        split: str,
        persons: Sequence[int] | None = None,
        videos: Sequence[str] | None = None,
        balance: bool = False,
        context: int = 10,
        horizon: int = 20,
        size: int | Sequence[int] = 128,
        channels: int = 1,
        **clip_args: Any,
    ) -> None:
        super().__init__(
            context=context, horizon=horizon, size=size, channels=channels, **clip_args
        )
        check_names('split', [split], PERSONS)
        if self.clip.stride != 1:
            raise UserError('the KTH protocol takes every frame; stride must be 1')
        self.split, root = split, Path(data_root)
        segments = read_segments(root)
        if departure := describe_departure(segments):
            self.notes.append(departure)
        segments = {name: list(dict.fromkeys(own)) for name, own in segments.items()}
        if videos is None:
            videos = [name for name in segments if int(name[6:8]) in (persons or PERSONS[split])]
        if unknown := [name for name in videos if name not in segments]:
            raise UserError(f'{root}: the segment lists have no video named {unknown[0]}')
        files = {p.name.lower(): p for pattern in ('*', '*/*') for p in root.glob(pattern)}
        paths = {name: files.get(f'{name}_uncomp.avi') for name in videos}
        self.problems.update({name: 'missing' for name, path in paths.items() if not path})
        found = self.open_videos({name: Entry.of_file(p) for name, p in paths.items() if p})
        for video in found:
            person, action, _ = video.name.split('_')
            video.starts = self._cut(video.name, segments[video.name], len(video.frames))
            video.labels = dict(
                action=ACTIONS.index(action), person=int(person[6:]), dynamic=int(action in DYNAMIC)
            )
        if balance:
            counts = [sum(map(len, video.starts)) for video in found]
            for video, count in zip(found, counts, strict=True):
                video.starts *= min(MAX_REPEATS, round(max(counts) / max(count, 1)))
        self.index_clips(found, if_empty=f'{root}: no KTH {split} clips; {_how_to_get(root)}')

    def _cut(self, name: str, segments: list[tuple[int, int]], frames: int) -> list[range]:
        length = self.clip.length
        if self.split == 'train':
            wanted = [range(first, last - length + 1) for first, last in segments]
        else:
            wanted = [scored_starts(name, first, last, length) for first, last in segments]
        kept = [range(run.start, min(run.stop, frames - length + 1), run.step) for run in wanted]
        if lost := sum(map(len, wanted)) - sum(map(len, kept)):
            self.problems[name] = f'ends after {frames} frames, which loses {lost} clips'
        return kept

    def estimate_length(self, entry: Entry) -> int:
        return TYPICAL_LENGTH

    def decode(self, entry: Entry, step: int) -> Iterator[np.ndarray]:
        import decord  # brings its own FFmpeg, which only KTH needs

        (path,) = entry.files
        try:
            reader = decord.VideoReader(str(path), num_threads=1)
        except (decord.DECORDError, RuntimeError) as error:
            raise MediaError(f'{path}: not a readable video') from error
        for _ in range(len(reader)):
            try:
                frame = reader.next().asnumpy()
            except decord.DECORDError, StopIteration:
                return  # one official file breaks off early; `_cut` reports what is lost
            # Bilinear, then grey: published scores depend on exactly this.
            frame = cv2.resize(frame, self.clip.size[::-1], interpolation=cv2.INTER_LINEAR)
            yield cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) if self.clip.channels == 1 else frame

    def describe(self) -> dict[str, Any]:
        rule = 'every window of an action' if self.split == 'train' else "MCnet's test rule"
        complete = not (self.problems or self.notes)
        return dict(super().describe(), data='KTH', split=self.split, rule=rule, complete=complete)
