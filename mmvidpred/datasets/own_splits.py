"""The splits that a user has made: by the names of folders, or in list files."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from mmvidpred.config import SPLITS
from mmvidpred.errors import UserError
from mmvidpred.io.reading import is_visible

_WORD = '(?P<train>train(?:ing)?)|(?P<val>val(?:id|idation|idate)?|dev|eval)|(?P<test>test(?:ing)?)'
_FILLER = r'(?:set|data|dataset|videos?|clips|frames|files|split|list|[\W_])*'
_PLAIN = re.compile(rf'{_FILLER}(?:{_WORD}){_FILLER}')
_WITHIN = re.compile(rf'(?<![a-z])(?:{_WORD})(?![a-z])')
_TABLE = re.compile(r'splits?')
_SUFFIX = re.compile(r'\S\.[a-z]\w{1,3}$')
LIST_SUFFIXES = ('.txt', '.csv', '.tsv', '.lst', '.list')


@dataclass
class OwnSplits:
    """The split of each video that has one, and the listed names that fit no video."""

    rule: str
    splits: dict[str, str]
    missing: dict[str, str] = field(default_factory=dict)


def find_own_splits(root: Path, names: Collection[str]) -> OwnSplits | None:
    """List files come before folders. A ``train`` with nothing held out is not a split."""
    for found in (_from_lists(root, names), _from_paths(names)):
        if {*found.splits.values(), *found.missing.values()} - {'train'}:
            return found
    return None


def _normal(text: str) -> str:
    return unicodedata.normalize('NFKC', text).casefold().replace('\\', '/')


def _from_paths(names: Collection[str]) -> OwnSplits:
    """A folder counts if it has a usual name. Any name counts if it has a counterpart, as
    ``kth_test`` has in ``kth_train``; a lone ``test.mp4`` or ``train station`` does not."""
    parts = {name: _normal(name).split('/') for name in names}
    patterns = defaultdict(set)
    for part in {part for own in parts.values() for part in own}:
        if match := _WITHIN.search(part):
            patterns[_pattern(part)].add(match.lastgroup)

    def split_of(part: str) -> str | None:
        if (match := _WITHIN.search(part)) and len(patterns[_pattern(part)]) > 1:
            return match.lastgroup
        return (match := _PLAIN.fullmatch(part)) and match.lastgroup

    found = {name: next(filter(None, map(split_of, own)), None) for name, own in parts.items()}
    return OwnSplits('your own folders', {name: split for name, split in found.items() if split})


def _pattern(part: str) -> str:
    return re.sub(r'\d+', '0', _WITHIN.sub('*', part, count=1))


def _find_lists(root: Path) -> Iterator[tuple[Path, str | None]]:
    """Each list with its split; None for a table that gives the split on each line."""
    folders = [root, *(f for f in root.glob('*/') if re.search('split|list|sets', f.name.lower()))]
    for path in sorted(path for folder in folders for path in folder.glob('*.*')):
        stem = re.sub(r'\d+$', '', _normal(path.stem))
        if is_visible(path.name) and path.suffix.lower() in LIST_SUFFIXES:
            if match := _PLAIN.fullmatch(stem):
                yield path, match.lastgroup
            elif _TABLE.fullmatch(stem):
                yield path, None


def _from_lists(root: Path, names: Collection[str]) -> OwnSplits:
    found, index = OwnSplits('your own lists', {}), _Index(names)
    lists: dict[str | None, Path] = {}
    for path, own_split in _find_lists(root):
        if (other := lists.setdefault(own_split, path)) != path:
            raise UserError(f'{path}: {other.name} lists the same split; keep one of them')
        text = path.read_text(encoding='utf-8-sig', errors='replace')
        lines = [line.strip(' \t,;') for line in text.splitlines()]
        lines = [line for line in lines if line and not line.startswith('#')]
        videos = [index.find(line, path) for line in lines]
        if '\0' in text or (not any(videos) and any(map(_names_a_file, lines))):
            raise UserError(f'{path}: names no video in {root}; is it saved as UTF-8?')
        for number, (line, video) in enumerate(zip(lines, videos, strict=True)):
            split = own_split or _split_on(line)
            if video and not split:
                raise UserError(f'{path}: "{line}" says neither train, val nor test')
            if video and split:  # a video that is in two lists stays out of the later split
                found.splits[video] = min(split, found.splits.get(video, split), key=SPLITS.index)
            elif split and (_names_a_file(line) or any(videos[:number])):  # or it is a header
                found.missing[line] = split
    return found


def _fields(line: str) -> list[str]:
    """What could be a name: the whole line, any cell, or all before or after a space."""
    cells = [cell for mark in ',;\t' for cell in next(csv.reader([line], delimiter=mark))]
    spaces = [match.start() for match in re.finditer(' ', line)]
    sides = [*(line[:i] for i in reversed(spaces)), *(line[i:] for i in spaces)]
    return [text.strip(' \t"\'') for text in (line, *cells, *sides)]


def _names_a_file(line: str) -> bool:
    return any(map(_SUFFIX.search, _fields(_normal(line))))


def _split_on(line: str) -> str | None:
    matches = (_PLAIN.fullmatch(_normal(text)) for text in _fields(line))
    return next((match.lastgroup for match in matches if match), None)


class _Index:
    """Finds a video by its path or the end of that, with or without its suffix."""

    def __init__(self, names: Collection[str]) -> None:
        self.whole: dict[str, set[str]] = defaultdict(set)
        self.endings: dict[str, set[str]] = defaultdict(set)
        for name in names:
            normal = _normal(name)
            for form in (normal, normal.removesuffix(PurePosixPath(normal).suffix)):
                self.whole[form].add(name)
                for ending in _endings(form):
                    self.endings[ending].add(name)

    def find(self, line: str, source: Path) -> str | None:
        texts = _fields(_normal(line))
        # Beside a file's name, a label such as 3 must not pass for 3.mp4.
        for text in [*filter(_SUFFIX.search, texts)] or texts:
            exact, *longer = (self.whole.get(ending) for ending in _endings(text))
            if found := next(filter(None, [exact, self.endings.get(text), *longer]), None):
                if len(found) > 1:
                    first, second = sorted(found)[:2]
                    raise UserError(f'{source}: "{text}" may be {first} or {second}; give its path')
                return next(iter(found))
        return None


def _endings(path: str) -> list[str]:
    parts = path.rstrip('/').split('/')
    return ['/'.join(parts[first:]) for first in range(len(parts))]
