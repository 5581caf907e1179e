"""Watching a whole video: its table, its marked copy and its events."""

import csv
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

import numpy as np

from mmvidpred.apis.watcher import Reading, Watcher
from mmvidpred.engine.interruption import Interruption
from mmvidpred.errors import MediaError, UserError
from mmvidpred.io.feed import FedFrame, follow
from mmvidpred.io.sources import Source
from mmvidpred.io.writing import write_frames
from mmvidpred.visualization.marking import Marker

COLUMNS = ('frame', 'time', 'psnr', 'surprise', 'flag', 'x', 'y', 'width', 'height')
EVENT_GAP = 2  # unflagged frames that do not yet end an event
READ_AHEAD, PATIENCE = 4, 0.2  # frames; seconds between looks for a signal


@dataclass
class Event:
    """Neighbouring flagged frames."""

    first: Reading
    last: Reading
    peak: Reading


@dataclass
class Outcome:
    """What a video held.

    Attributes:
        judged: The frames that have a surprise.
        fault: Why some frames were lost, if any were.
        signal: The one that stopped it, or 0.
    """

    frames: int = 0
    judged: int = 0
    events: list[Event] = field(default_factory=list)
    fault: str | None = None
    signal: int = 0

    def add(self, reading: Reading) -> None:
        self.frames, self.judged = self.frames + 1, self.judged + (reading.flag is not None)
        if not reading.flag:
            return
        if not self.events or reading.frame - self.events[-1].last.frame > EVENT_GAP + 1:
            self.events.append(Event(reading, reading, reading))
        event = self.events[-1]
        event.last, event.peak = reading, max(event.peak, reading, key=lambda r: r.surprise or 0)


def _row(reading: Reading) -> list[str]:
    values = reading.frame, reading.time, reading.psnr, reading.surprise, reading.flag
    styles = ('d', '.3f', '.2f', '.3f', *'ddddd')
    cells = zip((*values, *(reading.box or [None] * 4)), styles, strict=True)
    return ['' if value is None else format(value, style) for value, style in cells]


def _until_interrupted(source: Source, interruption: Interruption) -> Iterator[FedFrame]:
    """Read in a thread, so that a camera that has fallen silent cannot hold up Ctrl-C."""
    queue: Queue[FedFrame | Exception | None] = Queue(READ_AHEAD)

    def read() -> None:
        try:
            for frame in follow(source):
                queue.put(frame)
            queue.put(None)
        except Exception as error:
            queue.put(error)

    Thread(target=read, daemon=True).start()
    while not interruption.received:
        try:
            item = queue.get(timeout=PATIENCE)
        except Empty:
            continue
        if item is None:
            return
        if isinstance(item, Exception):
            raise item
        yield item


def _readings(
    watcher: Watcher, frames: Iterator[FedFrame], outcome: Outcome, warn: Callable[[str], None]
) -> Iterator[tuple[np.ndarray, Reading]]:
    size = None
    try:
        for fed in frames:
            if fed.fault:
                outcome.fault = outcome.fault or fed.fault
                warn(f'{fed.fault}; watching goes on after frame {outcome.frames}')
            if fed.fault or not fed.is_sound:
                watcher.reset()
            if size not in (None, size := fed.picture.shape[:2]):
                warn(f'the size changes to {size[1]}×{size[0]} at frame {outcome.frames}')
            reading = watcher(fed.picture, fed.time)
            outcome.add(reading)
            yield fed.picture, reading
    except MediaError as error:
        if not outcome.frames:
            raise
        outcome.fault = str(error)
        warn(f'{error}. All {outcome.frames} frames before that are kept')


def watch(
    watcher: Watcher,
    source: Source,
    table: Path | None,
    video: Path | None,
    warn: Callable[[str], None],
) -> Outcome:
    """Write each row as its frame arrives. Damage, Ctrl-C and SIGTERM leave both files whole."""
    outcome = Outcome()
    with Interruption() as interruption:
        readings = _readings(watcher, _until_interrupted(source, interruption), outcome, warn)
        if first := next(readings, None):  # before which no earlier table is overwritten
            readings = chain([first], readings)
            with closing(_tabulated(readings, table)) as readings:
                if video:
                    marker = Marker(first[0].shape[:2], watcher.threshold)
                    marked = (marker(frame, r.surprise, r.box) for frame, r in readings)
                    write_frames(video, marked, 1, source.playback)
                for _ in readings:
                    pass
        elif not interruption.received:
            raise UserError(f'{source.name}: has no frames')
    outcome.signal = interruption.received
    return outcome


def _tabulated(
    readings: Iterator[tuple[np.ndarray, Reading]], table: Path | None
) -> Generator[tuple[np.ndarray, Reading]]:
    if table is None:
        yield from readings
        return
    table.parent.mkdir(parents=True, exist_ok=True)
    with table.open('w', buffering=1, encoding='utf-8', newline='') as file:
        writer = csv.writer(file, lineterminator='\n')
        writer.writerow(COLUMNS)
        for frame, reading in readings:
            writer.writerow(_row(reading))
            yield frame, reading
