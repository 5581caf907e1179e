"""Measure one tested run. Each measure is its value, then that for each resampled test set."""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from mmengine.config import Config
from scipy.special import xlogy

from mmvidpred import analysis
from mmvidpred.analysis.ghosts import remains_of
from mmvidpred.analysis.inception import class_probabilities
from mmvidpred.analysis.probes import guess_labels
from mmvidpred.apis import init_model
from mmvidpred.comparison import read_runs, resampled_means
from mmvidpred.io.files import write_arrays

# Measure -> the code, and the labels (KTH's, then the digits') that it should not give away.
LEAKS = {
    'content in motion': ('motion', ('person', 'digit')),
    'motion in content': ('content', ('dynamic', 'velocity')),
}


def estimates(values: np.ndarray, videos: np.ndarray, of: Callable = np.asarray) -> np.ndarray:
    return of(np.concatenate([values.mean(axis=0)[None], resampled_means(values, videos)]))


def inception_of(means: np.ndarray) -> np.ndarray:
    """From the mean of each clip's class probabilities, followed by their negative entropy."""
    return np.exp(means[:, -1] - xlogy(means[:, :-1], means[:, :-1]).sum(axis=1))


def measure(folder: Path, config: str, classifier: str | None = None) -> dict[str, np.ndarray]:
    (run,) = read_runs([folder])
    found, late = {}, run.scores.shape[-1] // 2
    for name, scores in zip(('psnr', 'ssim'), run.scores[0].swapaxes(0, 1), strict=False):
        found[name] = estimates(scores.mean(axis=1), run.videos)
        found[f'late {name}'] = estimates(scores[:, late:].mean(axis=1), run.videos)

    device = 'cuda' if torch.cuda.is_available() else 'cpu'
    cfg, model = Config.fromfile(folder / f'{config}.py'), init_model(folder, device)
    clips = analysis.load_clips(cfg)
    remains = remains_of(model, clips).numpy()
    found['ghost'] = estimates(remains, clips.videos, lambda means: means[:, 0] / means[:, 1])
    if classifier:
        windows = class_probabilities(model, init_model(classifier, device), clips)
        chances = np.concatenate([p for key, p in windows.items() if key.startswith('predicted')])
        values = np.column_stack([chances, xlogy(chances, chances).sum(axis=1)])
        found['inception'] = estimates(values, np.resize(clips.videos, len(values)), inception_of)
    if config.startswith('msnet'):  # no training sees the labels, and the test has two persons
        labelled = analysis.load_clips(cfg, ('train', 'val', 'test'), 357, one_digit=True)
        codes = analysis.encode(model, labelled)
        for name, (kind, names) in LEAKS.items():
            (labels,) = (labelled.labels[label] for label in names if label in labelled.labels)
            hits = guess_labels(codes.kinds[kind], labels, labelled.videos) == labels
            found[name] = estimates(hits.astype(float), labelled.videos)
    return found


if __name__ == '__main__':
    folder = Path(sys.argv[1])
    write_arrays(folder / 'evidence.npz', measure(folder, *sys.argv[2:]))
