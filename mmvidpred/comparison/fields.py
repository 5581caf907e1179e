"""The ranking of runs on physical fields."""

from collections.abc import Sequence

import numpy as np

from mmvidpred.comparison.resampling import interval, resampled_means
from mmvidpred.comparison.runs import Run
from mmvidpred.comparison.table import FACT_HEADINGS, Row, fact_cells
from mmvidpred.evaluation.field_metrics import field_scores, relative_rmse
from mmvidpred.evaluation.report import field_heading

RANKED_BY = 'relative_rmse'


def rank_fields(runs: Sequence[Run]) -> list[Row]:
    """The runs and persistence, best first. A row's one curve is its relative RMSE."""
    persistent, sequences = runs[0].scores[1], runs[0].videos
    thresholds = runs[0].report['protocol']['thresholds']

    def pooled(sums: np.ndarray) -> np.ndarray:
        """``C sums`` of all clips, then of each resampled test set."""
        clips = sums.sum(axis=1)
        means = resampled_means(clips.reshape(len(clips), -1), sequences)
        return np.concatenate([clips.mean(axis=0)[None], means.reshape(-1, *clips.shape[1:])])

    def estimate(values: np.ndarray) -> list[float]:
        ends = interval(values[1:, None])[:, 0] if len(np.unique(sequences)) > 1 else ()
        return [float(value) for value in (values[0], *ends) if np.isfinite(value)]

    entries: list[tuple[str, Run | None, np.ndarray]] = [(r.name, r, r.scores[0]) for r in runs]
    rows, reference = [], pooled(persistent)
    for name, run, sums in (*entries, ('(persistence)', None, persistent)):
        drawn = pooled(sums)
        estimates = {RANKED_BY: estimate(relative_rmse(drawn, reference))}
        for score, values in field_scores(drawn, thresholds).items():
            estimates |= {f'{score}/{c}': estimate(each) for c, each in enumerate(values.T)}
        curve = relative_rmse(sums.sum(axis=0), persistent.sum(axis=0))
        rows.append(Row(name, run, curve[None], dict(estimates)))
    return sorted(rows, key=lambda row: row.estimates[RANKED_BY][0])


def field_cells(rows: Sequence[Row]) -> list[list[str]]:
    """The headings, then a line of plain text for each row."""

    def cell(values: Sequence[float]) -> str:
        mean, *ends = [f'{value:.4g}' for value in values] or ['']
        return f'{mean} ({" to ".join(ends)})' if ends else mean

    scores = [key.split('/') for key in rows[0].estimates if key != RANKED_BY]
    headings = [f'{field_heading(score)}, channel {channel}' for score, channel in scores]
    lines = [['', 'Run', *FACT_HEADINGS, 'Relative RMSE', *headings]]
    for place, row in enumerate(rows, start=1):
        lines.append([str(place), row.name, *fact_cells(row), *map(cell, row.estimates.values())])
    return lines
