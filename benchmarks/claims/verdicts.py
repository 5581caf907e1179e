"""From the measures of runs to a verdict on each claim."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from plan import CLAIMS, LESS_IS_BETTER
from scipy import stats

Records = Mapping[str, Sequence[Mapping]]  # role -> seeds


def difference(ours: np.ndarray, theirs: np.ndarray) -> tuple[float, float]:
    """The difference of two ``seeds estimates`` arrays, and its 95% margin.

    The margin adds, in squares, the spread over videos and Student's over seeds. Seeds are
    pooled, so a side with one seed is taken to vary as much as the other.
    """
    gaps, freedom = ours.mean(axis=0) - theirs.mean(axis=0), len(ours) + len(theirs) - 2
    if not freedom:
        return gaps[0], np.inf
    pooled = sum(len(side) * side[:, 0].var() for side in (ours, theirs)) / freedom
    seeds = stats.t.ppf(0.975, freedom) * np.sqrt(pooled * (1 / len(ours) + 1 / len(theirs)))
    return gaps[0], np.hypot(seeds, stats.norm.ppf(0.975) * np.nanstd(gaps[1:]))


def overall(verdicts: Sequence[str]) -> str:
    """A claim needs all of its parts, and falls with any."""
    if 'not supported' in verdicts:
        return 'not supported'
    return 'supported' if set(verdicts) == {'supported'} else 'undecided'


def report(studies: Mapping[str, Records]) -> Iterator[str]:
    """Markdown: for each claim its verdict, and a row for each data set, rival and measure."""
    for number, (claim, parts) in enumerate(CLAIMS.items(), start=1):
        rows, verdicts, unmeasured = [], [], {measure for *_, measure in parts}
        for data, records in studies.items():
            for role, rival, measure in parts:
                sides = [[r['evidence'] for r in records.get(n, ())] for n in (role, rival)]
                if not all(side and measure in side[0] for side in sides):  # not on this data
                    continue
                unmeasured.discard(measure)
                ours, theirs = (np.stack([seed[measure] for seed in side]) for side in sides)
                gap, margin = difference(ours, theirs)
                better = (gap < 0) == (measure in LESS_IS_BETTER)
                decided = 'supported' if better else 'not supported'
                verdicts.append(decided if abs(gap) > margin else 'undecided')
                values = ' | '.join(f'{side[:, 0].mean():.3f}' for side in (ours, theirs))
                rows.append(
                    f'| {data} | `{rival}` | {measure} | {values} '
                    f'| {gap:+.3f} ± {margin:.3f} | {verdicts[-1]} |'
                )
        verdicts += ['undecided'] * len(unmeasured)
        yield f'### {number}. {claim}: {overall(verdicts)}\n'
        yield '| Data | Against | Measure | Method | Rival | Difference | Verdict |'
        yield from ('|---' * 7 + '|', *rows, '')
