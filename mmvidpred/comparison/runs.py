"""Reading what tests wrote, and refusing runs that answer different questions."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from mmvidpred.config import differences
from mmvidpred.errors import UserError
from mmvidpred.evaluation.field_metrics import relative_rmse

# A folder's name and its unusable files change no clip, and the checksum covers the clips.
INCIDENTAL = ('data', 'problems', 'notes', 'complete')


@dataclass
class Run:
    """One test.

    Attributes:
        report: Its ``metrics.json``.
        scores: ``model and baselines, clips, SCORES, horizon``; of physical fields,
            ``model and persistence, clips, horizon, channels, sums``.
        videos: The video of each clip.
        examples: uint8 ``N T H W C`` under ``context``, ``gt_future`` and ``pred_future``.
    """

    name: str
    report: dict[str, Any]
    scores: np.ndarray
    videos: np.ndarray
    examples: dict[str, np.ndarray]


def read_runs(paths: Sequence[str | Path], names: Sequence[str] | None = None) -> list[Run]:
    """Read work folders, or their ``metrics.json``, of tests on the same clips."""
    folders = [p.parent if p.name == 'metrics.json' else p for p in map(Path, paths)]
    names = names or _names(folders)
    if len(set(names)) != len(folders) or len(names) != len(folders):
        raise UserError(f'{len(folders)} runs need as many different names, not {list(names)}')
    runs = [_read(folder, name) for folder, name in zip(folders, names, strict=True)]
    for folder, run in zip(folders, runs, strict=True):
        found = list(differences(_question(runs[0]), _question(run)))
        if found:
            key, first, this = min(found, key=lambda change: change[0] == 'checksum')
            cause = 'its frames differ' if key == 'checksum' else f'{key} is {this}, not {first}'
            if any(changed == 'split' for changed, *_ in found):
                cause = 'they scored different splits; test both with --split test'
            raise UserError(f'{folder}: cannot be ranked with {folders[0]}: {cause}')
    return runs


def _names(folders: Sequence[Path]) -> list[str]:
    """Each folder's path below the one that holds them all."""
    whole = [folder.resolve() for folder in folders]
    root = os.path.commonpath([folder.parent for folder in whole])
    return [folder.relative_to(root).as_posix() for folder in whole]


def _question(run: Run) -> dict[str, Any]:
    protocol = {k: v for k, v in run.report['protocol'].items() if k not in INCIDENTAL}
    return dict(protocol, clips=run.report['clips'])


def _read(folder: Path, name: str) -> Run:
    path, examples = folder / 'metrics.json', {}
    try:
        report = json.loads(path.read_bytes())
        if not {'protocol', 'clips', 'baselines'} <= set(report):
            raise ValueError
        path = folder / 'metrics.npz'
        with np.load(path) as arrays:
            scores, videos = arrays['scores'], arrays['videos']
        if 'rmse' in report:
            mean, reported = relative_rmse(*scores.sum(axis=(1, 2))), report['relative_rmse']
        else:
            mean, reported = scores[0, :, 0].mean(dtype=float), report['psnr']
        if not np.isclose(mean, reported):
            raise ValueError
        if (path := folder / 'examples.npz').is_file():
            with np.load(path) as arrays:
                examples = dict(arrays)
    except FileNotFoundError:
        raise UserError(f'{path}: not found; `mmvidpred test` writes it') from None
    except ValueError, KeyError, TypeError, EOFError, BadZipFile:
        raise UserError(f'{path}: damaged, or not from this test of predicted frames') from None
    return Run(name, report, scores, videos, examples)
