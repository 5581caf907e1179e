"""MSR Action, split by person as in the SEE-Net paper."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmvidpred.config import SPLITS
from mmvidpred.datasets.folder import FolderClips
from mmvidpred.errors import UserError, check_names
from mmvidpred.registry import DATASETS

_NAMED_PERSON = re.compile(r'(?:^|_)s(\d+)(?:_|$)', re.IGNORECASE)
_LISTED_PERSON = re.compile(r'"?(.+?)"?\s*[\s,;]\s*"?(\d+)"?')


def _key(name: str) -> str:
    return Path(unicodedata.normalize('NFKC', name).replace('\\', '/')).stem.casefold()


def read_persons(path: Path) -> dict[str, int]:
    """Read lines of a video's name and its person's number, below an optional header."""
    if not path.is_file():
        raise UserError(f'{path}: no such list of persons')
    persons: dict[str, int] = {}
    text = path.read_text(encoding='utf-8-sig', errors='replace')
    for number, line in enumerate(text.splitlines(), start=1):
        line = line.strip(' \t,;')
        if match := _LISTED_PERSON.fullmatch(line):
            if persons.setdefault(_key(match[1]), int(match[2])) != int(match[2]):
                raise UserError(f'{path}: line {number} gives {match[1]} a second person')
        elif line and persons and not line.startswith('#'):
            raise UserError(f'{path}: line {number} is not "VIDEO PERSON"')
    if not persons:
        raise UserError(f'{path}: has no "VIDEO PERSON" lines; is it saved as UTF-8?')
    return persons


@DATASETS.register_module()
class MSRAction(FolderClips):
    """Reads each person from a name such as ``a01_s02_e01_rgb.avi``, or from a list.

    Args:
        person_list: The list's path, or its name in ``data_root``. ``persons.txt`` is used
            if it is there.
    """

    def __init__(
        self,
        person_list: str | None = None,
        test_persons: Sequence[int] = (2, 6),
        val_persons: Sequence[int] = (1,),
        **folder_args: Any,
    ) -> None:
        super().__init__(**folder_args)
        check_names('split', [self.split], SPLITS)
        if set(test_persons) & set(val_persons):
            raise UserError('val_persons and test_persons must have no one in common')
        list_path = self.root / (person_list or 'persons.txt')
        if person_list and not list_path.is_file():
            list_path = Path(person_list)
        listed = read_persons(list_path) if person_list or list_path.is_file() else {}
        persons = {name: self._person(name, listed) for name in self.entries}
        splits = {**dict.fromkeys(val_persons, 'val'), **dict.fromkeys(test_persons, 'test')}
        own = {
            n: p for n, p in self.entries.items() if splits.get(persons[n], 'train') == self.split
        }
        videos = self.open_long_enough(own)
        for video in videos:
            video.starts = self.starts_within(video, range(len(video.frames)), self.split)
            video.labels = dict(person=persons[video.name])
        self.rule = f'persons {sorted({persons[name] for name in own})}'
        self.index_clips(
            videos,
            if_empty=f'{self.root}: no {self.split} clips; persons {list(test_persons)} are for '
            f'the test and {list(val_persons)} for validation',
        )

    def _person(self, name: str, listed: dict[str, int]) -> int:
        if _key(name) in listed:
            return listed[_key(name)]
        if match := _NAMED_PERSON.search(Path(name).stem):
            return int(match[1])
        raise UserError(
            f'{self.entries[name].files[0]}: its name gives no person; add a line '
            f'"{Path(name).name} PERSON" to {self.root / "persons.txt"}'
        )

    def describe(self) -> dict[str, Any]:
        return dict(super().describe(), data='MSR Action', split=self.split, rule=self.rule)
