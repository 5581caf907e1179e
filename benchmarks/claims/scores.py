"""Each role's test scores, beside the trivial baselines."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

DECIMALS = dict(psnr=2, ssim=3, mse=1)


def _cells(reports: Sequence[Mapping]) -> Iterator[str]:
    """The mean over seeds and, where there are several, their standard deviation."""
    for score, decimals in DECIMALS.items():
        values = [report[score] for report in reports]
        spread = f' ± {np.std(values, ddof=1):.{decimals}f}' if len(values) > 1 else ''
        yield f'{np.mean(values):.{decimals}f}{spread}'


def score_table(data: str, roles: Mapping[str, Sequence[Mapping]]) -> Iterator[str]:
    """Markdown, from the ``metrics.json`` of each role's seeds."""
    yield f'### Scores on {data}\n'
    yield '| | Iterations | Seeds | PSNR (dB) | SSIM | MSE (frame sum) |'
    yield '|---' * 6 + '|'
    for role, reports in roles.items():
        iterations = reports[0]['training']['iterations']
        yield f'| `{role}` | {iterations:,} | {len(reports)} | {" | ".join(_cells(reports))} |'
    for name, scores in reports[0]['baselines'].items():
        yield f'| {name.replace("_", " ").capitalize()} | | | {" | ".join(_cells([scores]))} |'
    yield ''
