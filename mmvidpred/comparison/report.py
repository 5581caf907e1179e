"""Writing a comparison's files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mmvidpred.comparison.fields import RANKED_BY, field_cells, rank_fields
from mmvidpred.comparison.page import as_html
from mmvidpred.comparison.runs import read_runs
from mmvidpred.comparison.table import as_csv, as_markdown, cells, markdown_text, rank
from mmvidpred.errors import UserError, check_names
from mmvidpred.evaluation.report import describe_protocol
from mmvidpred.evaluation.scores import ALL_SCORES
from mmvidpred.io.files import write_bytes
from mmvidpred.io.writing import write_image
from mmvidpred.visualization.plots import CURVES, plot_horizon_curves

LONGEST_LABEL = 40


def compare(
    paths: Sequence[str | Path],
    out_dir: str | Path,
    names: Sequence[str] | None = None,
    by: str | None = None,
    lpips: bool = False,
) -> str:
    """Write ``index.html``, ``table.md``, ``table.csv`` and ``curves.png``; return the Markdown.

    Args:
        by: The score that ranks video; by default PSNR. Fields are ranked by relative RMSE.
        lpips: Refuse a run that was tested without LPIPS, in place of leaving its cell empty.
    """
    runs, out_dir = read_runs(paths, names), Path(out_dir)
    is_field = 'rmse' in runs[0].report
    by = by or (RANKED_BY if is_field else 'psnr')
    check_names('score', [by], [RANKED_BY] if is_field else ALL_SCORES)
    for path, run in zip(paths, runs, strict=True):
        if (lpips or by == 'lpips') and 'lpips' not in run.report:
            raise UserError(f'{path}: has no LPIPS; test it again with --lpips')
    rows = rank_fields(runs) if is_field else rank(runs, by)
    videos, noun = len(np.unique(runs[0].videos)), 'sequence' if is_field else 'video'
    titles = {RANKED_BY: 'Relative RMSE'} if is_field else CURVES
    notes = [
        *describe_protocol(runs[0].report),
        f'Brackets hold 95% intervals from resampling the {videos:,} {noun}s. '
        'They leave out the spread between training seeds.'
        if videos > 1
        else f'All clips are from one {noun}, which gives no intervals.',
    ]
    # The place leads each label, and so identifies a name that the plot's font cannot show.
    curves = {
        f'{place}. {row.name[-LONGEST_LABEL:]}': dict(zip(titles, row.curves, strict=False))
        for place, row in enumerate(rows, start=1)
        if row.run or row.name != '(black)'  # far below the rest on real video
    }
    lines = field_cells(rows) if is_field else cells(rows, by)
    plot = plot_horizon_curves(curves, titles)
    markdown = '\n\n'.join([*map(markdown_text, notes), as_markdown(lines)])
    page = as_html(notes, lines, plot, [row.run for row in rows if row.run])
    write_bytes(out_dir / 'index.html', page.encode(errors='replace'))
    write_bytes(out_dir / 'table.md', markdown.encode(errors='replace'))
    write_bytes(out_dir / 'table.csv', as_csv(rows).encode('utf-8-sig', 'replace'))  # for Excel
    write_image(out_dir / 'curves.png', plot)
    return markdown
