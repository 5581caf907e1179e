"""Writing a comparison's files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mmvidpred.comparison.page import as_html
from mmvidpred.comparison.runs import read_runs
from mmvidpred.comparison.table import as_csv, as_markdown, cells, markdown_text, rank
from mmvidpred.errors import UserError, check_names
from mmvidpred.evaluation.report import describe_protocol
from mmvidpred.evaluation.scores import ALL_SCORES, SCORES
from mmvidpred.io.files import write_bytes
from mmvidpred.io.writing import write_image
from mmvidpred.visualization.plots import plot_horizon_curves

LONGEST_LABEL = 40


def compare(
    paths: Sequence[str | Path],
    out_dir: str | Path,
    names: Sequence[str] | None = None,
    by: str = 'psnr',
    lpips: bool = False,
) -> str:
    """Write ``index.html``, ``table.md``, ``table.csv`` and ``curves.png``; return the Markdown.

    Args:
        lpips: Refuse a run that was tested without LPIPS, in place of leaving its cell empty.
    """
    check_names('score', [by], ALL_SCORES)
    runs, out_dir = read_runs(paths, names), Path(out_dir)
    for path, run in zip(paths, runs, strict=True):
        if (lpips or by == 'lpips') and 'lpips' not in run.report:
            raise UserError(f'{path}: has no LPIPS; test it again with --lpips')
    rows, videos = rank(runs, by), len(np.unique(runs[0].videos))
    notes = [
        *describe_protocol(runs[0].report),
        f'Brackets hold 95% intervals from resampling the {videos:,} videos. '
        'They leave out the spread between training seeds.'
        if videos > 1
        else 'All clips are from one video, which gives no intervals.',
    ]
    # The place leads each label, and so identifies a name that the plot's font cannot show.
    curves = {
        f'{place}. {row.name[-LONGEST_LABEL:]}': dict(zip(SCORES, row.curves, strict=False))
        for place, row in enumerate(rows, start=1)
        if row.run or row.name != '(black)'  # far below the rest on real video
    }
    lines, plot = cells(rows, by), plot_horizon_curves(curves)
    markdown = '\n\n'.join([*map(markdown_text, notes), as_markdown(lines)])
    page = as_html(notes, lines, plot, [row.run for row in rows if row.run])
    write_bytes(out_dir / 'index.html', page.encode(errors='replace'))
    write_bytes(out_dir / 'table.md', markdown.encode(errors='replace'))
    write_bytes(out_dir / 'table.csv', as_csv(rows).encode('utf-8-sig', 'replace'))  # for Excel
    write_image(out_dir / 'curves.png', plot)
    return markdown
