"""The ranking, as data and as Markdown and CSV."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mmvidpred.comparison.resampling import interval, resampled_means
from mmvidpred.comparison.runs import Run
from mmvidpred.evaluation.scores import ALL_SCORES, SCORES

# Score -> heading, decimals, and 1 if more is better.
COLUMNS = {
    'psnr': ('PSNR (dB)', 2, 1),
    'ssim': ('SSIM', 3, 1),
    'mse': ('MSE (frame sum)', 1, -1),
    'mae': ('MAE (frame sum)', 1, -1),
    'lpips': ('LPIPS', 3, -1),
}
FACT_HEADINGS = ('Parameters', 'GMAC a clip', 'Clips trained on')


@dataclass
class Row:
    """A run, or a trivial baseline if ``run`` is None.

    Attributes:
        curves: ``scores horizon``.
        estimates: For each score, and the ``gap`` to the best row, its mean and then its
            95% interval, which a single video cannot give. A score that was not taken is left out.
    """

    name: str
    run: Run | None
    curves: np.ndarray
    estimates: dict[str, Sequence[float]]

    @property
    def facts(self) -> dict[str, Any]:
        report = self.run.report if self.run else {}
        training, cost = report.get('training') or {}, report.get('cost', {})
        return dict(
            parameters=cost.get('parameters'),
            gmac=cost.get('gmac'),
            clips_trained_on=_clips_trained_on(training) or None,
        )


def _clips_trained_on(training: dict | None) -> int:
    if not training:
        return 0
    own = training['iterations'] * (training.get('clips_per_iteration') or 0)
    return own + _clips_trained_on(training.get('started_from'))


def rank(runs: Sequence[Run], by: str) -> list[Row]:
    """The runs and the trivial baselines, best first."""
    trivial = {
        name.replace('_', ' '): scores
        for run in sorted(runs, key=lambda run: run.scores.shape[2])  # those with LPIPS count
        for name, scores in zip(run.report['baselines'], run.scores[1:], strict=True)
    }
    entries: list[tuple[str, Run | None, np.ndarray]] = [(r.name, r, r.scores[0]) for r in runs]
    entries += [(f'({name})', None, scores) for name, scores in trivial.items()]
    column, videos = ALL_SCORES.index(by), runs[0].videos
    entries = [entry for entry in entries if column < entry[2].shape[1]]
    entries.sort(key=lambda entry: -COLUMNS[by][2] * entry[2][:, column].mean())
    best, rows = entries[0][2][:, column].mean(axis=1), []
    for name, run, scores in entries:
        clips = scores.mean(axis=2)
        clips = np.column_stack([clips, clips[:, column] - best])
        estimates = clips.mean(axis=0, keepdims=True)
        if len(np.unique(videos)) > 1:
            estimates = np.concatenate([estimates, interval(resampled_means(clips, videos))])
        *own, gap = estimates.T.tolist()
        named = dict(zip(SCORES, own, strict=False), gap=gap)
        named.update(zip(ALL_SCORES[len(SCORES) :], own[len(SCORES) :], strict=False))
        rows.append(Row(name, run, scores.mean(axis=0), named))
    return rows


def fact_cells(row: Row) -> list[str]:
    formats = zip(row.facts.values(), (',', '.3g', ','), strict=True)
    return ['' if fact is None else format(fact, style) for fact, style in formats]


def cells(rows: Sequence[Row], by: str) -> list[list[str]]:
    """The headings, then a line of plain text for each row."""

    def estimate(values: Sequence[float], score: str) -> str:
        mean, *ends = (f'{value:.{COLUMNS[score][1]}f}' for value in values)
        return f'{mean} ({" to ".join(ends)})' if ends else mean

    scores = [COLUMNS[score][0] for score in SCORES]
    gap = f'{COLUMNS[by][0]} minus the best'
    optional = [s for s in ALL_SCORES[len(SCORES) :] if any(s in row.estimates for row in rows)]
    headings = [*scores, gap, *(COLUMNS[score][0] for score in optional)]
    lines = [['', 'Run', *FACT_HEADINGS, *headings]]
    for place, row in enumerate(rows, start=1):
        measured = [estimate(row.estimates[score], score) for score in SCORES]
        behind = estimate(row.estimates['gap'], by) if place > 1 else ''
        more = [estimate(row.estimates[s], s) if s in row.estimates else '' for s in optional]
        lines.append([str(place), row.name, *fact_cells(row), *measured, behind, *more])
    return lines


def markdown_text(text: str) -> str:
    """Escape all that Markdown, or its tables, could read as mark-up."""
    return re.sub(r'[\\`*_\[\]<>|&~$@#]|:(?=\S)|(?<=www)\.', r'\\\g<0>', ' '.join(text.split()))


def as_markdown(lines: Sequence[Sequence[str]]) -> str:
    headings, *body = ([place, markdown_text(name), *rest] for place, name, *rest in lines)
    return ''.join(
        f'| {" | ".join(line)} |\n' for line in [headings, ['---'] * len(headings), *body]
    )


def as_csv(rows: Sequence[Row]) -> str:
    records = []
    for row in rows:
        # A spreadsheet would run a name that begins like a formula.
        formula = row.name.lstrip().startswith(('=', '+', '-', '@'))
        record = dict(run="'" * formula + row.name, **row.facts)
        for score, values in row.estimates.items():
            record.update(zip((score, f'{score}_low', f'{score}_high'), values, strict=False))
        records.append(record)
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for record in records for key in record}))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()
