"""Tables of each role's records: its scores beside the trivial baselines, and its codes."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

DECIMALS = dict(psnr=2, ssim=3, mse=1)
Roles = Mapping[str, Sequence[Mapping]]


def _cell(values: Sequence[float], decimals: int) -> str:
    """The mean over seeds and, where there are several, their standard deviation."""
    spread = f' ± {np.std(values, ddof=1):.{decimals}f}' if len(values) > 1 else ''
    return f'{np.mean(values):.{decimals}f}{spread}'


def _scores(seeds: Sequence[Mapping]) -> str:
    return ' | '.join(_cell([s[score] for s in seeds], n) for score, n in DECIMALS.items())


def score_table(data: str, roles: Roles) -> Iterator[str]:
    yield f'### Scores on {data}\n'
    yield '| | Iterations | Core-minutes | Seeds | PSNR (dB) | SSIM | MSE (frame sum) |'
    yield '|---' * 7 + '|'
    for role, records in roles.items():
        minutes = np.mean([record['core_minutes'] for record in records])
        budget = f'{records[0]["iterations"]:,} | {minutes:.1f} | {len(records)}'
        yield f'| `{role}` | {budget} | {_scores([r["scores"]["model"] for r in records])} |'
    for name, scores in records[0]['scores'].items():
        if name != 'model':
            yield f'| {name.replace("_", " ").capitalize()} | | | | {_scores([scores])} |'
    yield ''


def code_table(data: str, roles: Roles) -> Iterator[str]:
    """For each code and label: retrieval's precision@1, and the silhouette behind t-SNE."""
    analysed = {role: [r['codes'] for r in rs] for role, rs in roles.items() if 'codes' in rs[0]}
    if not analysed:
        return
    columns = next(iter(analysed.values()))[0]
    yield f'### Codes on {data}: retrieval / silhouette\n'
    yield f'| | {" | ".join(columns)} |'
    yield '|---' * (len(columns) + 1) + '|'
    for role, seeds in analysed.items():
        cells = (
            ' / '.join(
                _cell([seed[column][key] for seed in seeds], 2)
                for key in ('precision@1', 'silhouette')
            )
            for column in columns
        )
        yield f'| `{role}` | {" | ".join(cells)} |'
    chances = ' | '.join(f'{column["chance"]:.2f}' for column in columns.values())
    yield f'| A random pick | {chances} |'
    yield ''
