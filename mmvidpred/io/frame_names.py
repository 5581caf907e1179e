"""Reading the names of numbered pictures: which belong together, in what order, with what gaps.

One number in a name is the time. The words and all other numbers say which sequence it belongs
to. Several numbers can spell one time, as a date does, so each such reading is tried, and the
one that breaks the pictures into the fewest unbroken runs wins.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np

from mmvidpred.errors import MediaError

_YEAR, _SHORT_YEAR = r'(?P<year>(?:18|19|20|21)\d\d)', r'(?P<year>\d\d)'
_MONTH, _DAY = r'(?P<month>\d\d|(?<!\d)\d(?!\d))', r'(?P<day>\d\d|(?<!\d)\d(?!\d))'
_HOUR, _MINUTE = r'(?P<hour>\d\d|(?<!\d)\d(?!\d))', r'(?P<minute>\d\d)'
_SECOND = r'(?P<second>\d\d)(?:(?:[.,]|\D?(?=\d{3}))(?P<fraction>\d+))?'
_NOON = r'(?: ?(?P<noon>[ap])m)?'
_DATES = [
    *(r'\D?'.join(order) for order in ([_YEAR, _MONTH, _DAY], [_DAY, _MONTH, _YEAR])),
    r'\D?'.join([_MONTH, _DAY, _YEAR]),
    *('[-.]'.join(order) for order in ([_SHORT_YEAR, _MONTH, _DAY], [_DAY, _MONTH, _SHORT_YEAR])),
    '[-.]'.join([_MONTH, _DAY, _SHORT_YEAR]),
    r'(?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d)',
]
_TIMES = [rf'{_HOUR}\D?{_MINUTE}\D?{_SECOND}', rf'{_HOUR}\D?{_MINUTE}', _HOUR]
_DATED = [
    *(rf'{date}\D{{0,4}}{time}{_NOON}' for date in _DATES for time in _TIMES),
    *_DATES,
    rf'{_YEAR}\D?{_MONTH}',
]
_UNDATED = [
    _TIMES[0] + _NOON,
    rf'{_HOUR}[-:.h]?{_MINUTE}{_NOON}',
    r'(?P<seconds>\d+)\.(?P<fraction>\d+)',
    r'(?P<seconds>\d{10})\D(?P<fraction>\d{3,})',
]
# In order of preference. None takes each number by itself.
_CLOCKS = [re.compile(rf'(?<!\d){p}(?!\d)') if p else None for p in (*_DATED, None, *_UNDATED)]
_NUMBER = re.compile(r'\d+')
_NOON_MARK = re.compile(r'(?<=\d) ?[ap]m\b')
_LABELS = {
    True: re.compile(r'(?<![a-z])(t|time|f|frame|step)[\W_]*$'),
    False: re.compile(
        r'(?<![a-z])(c|ch|channel|z|cam|camera|view|scene|seq|vid|video|clip|take|ep)[\W_]*$'
    ),
}
NEIGHBOURS = 5  # steps on each side that say what is usual
MISSED_FRAME, JITTER = 1.75, 4  # a step this many times the usual one is a gap


@dataclass
class NumberedFrames:
    """One sequence: its files in order, and the indices of those that follow a gap."""

    files: list[Path]
    gaps: list[int]


def normal_name(path: Path) -> str:
    return unicodedata.normalize('NFKC', path.stem).casefold()


def find_sequences(
    files: Sequence[Path], change: Callable[[Path, Path], float]
) -> list[NumberedFrames]:
    """Sort pictures that have a number in their names into sequences.

    Args:
        change: How much two pictures differ. Where the names leave open which number is the
            time, it is the one along which the pictures change least.
    """
    alike: dict[str, dict[Path, str]] = defaultdict(dict)
    for file in sorted(files):
        name = normal_name(file)
        alike[_NUMBER.sub('0', _NOON_MARK.sub('', name))][file] = name
    return [sequence for names in alike.values() for sequence in _best_reading(names, change)]


def _best_reading(
    names: dict[Path, str], change: Callable[[Path, Path], float]
) -> list[NumberedFrames]:
    files, readings = list(names), []
    unbroken: set[str] | None = None  # the fields of a clock that leaves one run
    for clock in _CLOCKS:
        fields = set(clock.groupindex if clock else ())
        if unbroken not in (None, fields):  # only another order of those could still tie
            continue
        try:
            numbers = [_numbers(name, clock) for name in names.values()]
        except ValueError, OverflowError:
            continue
        labels = _labels(names[files[0]], clock)
        if all(len(n) == len(labels) for n in numbers) and (
            found := _sort(files, numbers, labels, change)
        ):
            readings.append((_runs(found), clock, found))
            unbroken = fields if _runs(found) == 1 else unbroken
    if not readings:
        keys = sorted((_numbers(name, None), f) for f, name in names.items())
        first, second = next((a[1], b[1]) for a, b in pairwise(keys) if a[0] == b[0])
        raise MediaError(f'{first.parent}: {first.name} and {second.name} are the same frame')
    runs, clock, best = min(readings, key=lambda reading: reading[0])
    for other_runs, other_clock, other in readings:
        both_dated = all(c and 'day' in c.groupindex for c in (clock, other_clock))
        one_order_each = len(best) == len(other) == 1
        if both_dated and one_order_each and other_runs == runs and other[0].files != best[0].files:
            raise MediaError(
                f'{files[0].parent}: in names such as {files[-1].name}, the day cannot be told '
                'from the month; rename them to year-month-day'
            )
    return best


def _numbers(name: str, clock: re.Pattern | None) -> list[int]:
    """The clock's time, if there is a clock, and then the other numbers."""
    if clock is None:
        return [int(number) for number in _NUMBER.findall(name)]
    if not (match := clock.search(name)):
        raise ValueError
    return [_microseconds(match.groupdict()), *_numbers(clock.sub(' ', name, count=1), None)]


def _labels(name: str, clock: re.Pattern | None) -> list[bool | None]:
    """For each of :func:`_numbers`, whether the word before it says that it is the time."""
    if clock is not None:
        return [None, *_labels(clock.sub(' ', name, count=1), None)]
    texts = [name[: match.start()] for match in _NUMBER.finditer(name)]
    return [next((key for key in _LABELS if _LABELS[key].search(text)), None) for text in texts]


def _microseconds(parts: dict[str, str | None]) -> int:
    fraction = int((parts.pop('fraction', None) or '').ljust(6, '0')[:6])
    noon = parts.pop('noon', None)
    fields = dict(year=2000, month=1, day=1) | {k: int(v) for k, v in parts.items() if v}
    if 'seconds' in fields:
        return fields['seconds'] * 10**6 + fraction
    fields['year'] += 2000 if fields['year'] < 100 else 0
    if noon:
        fields['hour'] = fields['hour'] % 12 + 12 * (noon == 'p')
    elapsed = datetime(**fields) - datetime.min  # type: ignore[arg-type]
    return round(elapsed.total_seconds()) * 10**6 + fraction


def _sort(
    files: list[Path],
    numbers: list[list[int]],
    labels: list[bool | None],
    change: Callable[[Path, Path], float],
) -> list[NumberedFrames] | None:
    """The sequences along the number that is the time; None if two files have the same."""
    columns = [list(column) for column in zip(*numbers, strict=True)]
    varying = [axis for axis, column in enumerate(columns) if len(set(column)) > 1] or [0]
    options = {axis: list(_along(files, columns, axis)) for axis in varying}
    valid = {axis: found for axis, found in options.items() if None not in found}
    for wanted in (True, None, False):
        candidates = [
            [sequence for sequence in found if sequence]
            for axis, found in valid.items()
            if labels[axis] is wanted and (len(found) < len(files) or len(varying) == 1)
        ]
        if len(candidates) > 1:
            return min(candidates, key=lambda found: (_step_change(found, change), _runs(found)))
        if candidates:
            return candidates[0]
    return None


def _along(
    files: list[Path], columns: list[list[int]], axis: int
) -> Iterator[NumberedFrames | None]:
    """Numbers that no two files share, such as a counter beside a time, separate nothing."""
    times = columns[axis]
    others = [c for i, c in enumerate(columns) if i != axis and len(set(c)) < len(files)]
    keys = list(zip(*others, strict=True))
    if len(set(keys)) in (0, len(files)):
        keys = [()] * len(files)
    groups = defaultdict(list)
    for key, time, file in sorted(zip(keys, times, files, strict=True)):
        groups[key].append((time, file))
    for group in groups.values():
        steps = [after - before for (before, _), (after, _) in pairwise(group)]
        yield NumberedFrames([file for _, file in group], find_gaps(steps)) if all(steps) else None


def _runs(sequences: list[NumberedFrames]) -> int:
    return sum(1 + len(sequence.gaps) for sequence in sequences)


def _step_change(sequences: list[NumberedFrames], change: Callable[[Path, Path], float]) -> float:
    pairs = [pair for sequence in sequences for pair in pairwise(sequence.files)]
    return float(np.mean([change(*pair) for pair in pairs[:: len(pairs) // 8 + 1]]))


def find_gaps(steps: Sequence[int]) -> list[int]:
    """The frames that follow a step which is long beside the steps on both sides of it.

    Among even steps, one missed frame is a gap. Uneven steps are a variable rate or jitter.
    """
    if len(steps) < 2:
        return []
    lengths = np.array(steps, float)
    padded = np.pad(lengths, NEIGHBOURS, constant_values=np.median(lengths))
    medians = np.median(np.lib.stride_tricks.sliding_window_view(padded, NEIGHBOURS), axis=1)
    ratios = lengths / np.maximum(medians[: len(steps)], medians[NEIGHBOURS + 1 :])
    uneven = np.count_nonzero((ratios != 1) & (ratios < JITTER))
    limit = MISSED_FRAME if uneven <= max(1, len(steps) // 10) else JITTER
    return (np.flatnonzero(ratios > limit) + 1).tolist()
