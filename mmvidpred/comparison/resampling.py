"""The bootstrap over videos. Clips of one video overlap, so they are not independent."""

import numpy as np

DRAWS = 2000


def resampled_means(values: np.ndarray, videos: np.ndarray) -> np.ndarray:
    """The mean of ``clips ...`` for each of DRAWS test sets, drawn video by video.

    The same videos always give the same draws, so differences between calls are paired.
    """
    _, owners, counts = np.unique(videos, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), *values.shape[1:]))
    np.add.at(sums, owners, values)
    rng, means = np.random.default_rng(0), []
    for _ in range(DRAWS):
        times = np.bincount(rng.integers(len(counts), size=len(counts)), minlength=len(counts))
        means.append(np.tensordot(times, sums, 1) / (times @ counts))
    return np.stack(means)


def interval(draws: np.ndarray) -> np.ndarray:
    """The ends ``2 ...`` of the middle 95% of ``DRAWS ...``."""
    return np.quantile(draws, (0.025, 0.975), axis=0)
