"""Measure one tested run. Each measure is its value, then that for each resampled test set."""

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
from mmvidpred.analysis.swapping import swap_errors
from mmvidpred.apis import init_model
from mmvidpred.comparison import read_runs, resampled_means
from mmvidpred.models import LayeredPredictor
from mmvidpred.models.predictors import MSNet
from mmvidpred.registry import DATASETS

CLIPS = 256
DRAWS = 100  # the margins need only their standard deviation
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


def _leaks(model: LayeredPredictor, cfg: Config, folder: Path) -> tuple[dict, dict]:
    """What the probes read, and what retrieval and t-SNE find; those also leave pictures."""
    # No training sees the labels, and KTH's test has two persons.
    clips = analysis.load_clips(cfg, ('train', 'val', 'test'), 357, one_digit=True)
    codes, found, neighbours = analysis.encode(model, clips), {}, {}
    retrieved, clustered = analysis.retrieval(codes, folder), analysis.tsne(codes, folder)
    for name, (kind, names) in LEAKS.items():
        (label,) = (label for label in names if label in clips.labels)
        hits = guess_labels(codes.kinds[kind], clips.labels[label], clips.videos)
        found[name] = estimates((hits == clips.labels[label]).astype(float), clips.videos)
        for key in (f'{each} → {label}' for each in codes.kinds):
            neighbours[key] = retrieved[key] | clustered[key]
    return found, dict(sorted(neighbours.items()))


@torch.no_grad()
def measure(folder: Path, cfg: Config, classifier: Path | None = None) -> dict:
    (run,) = read_runs([folder])
    found, record, late = {}, {}, run.scores.shape[-1] // 2
    for name, scores in zip(('psnr', 'ssim'), run.scores[0].swapaxes(0, 1), strict=False):
        found[name] = estimates(scores.mean(axis=1), run.videos)
        found[f'late {name}'] = estimates(scores[:, late:].mean(axis=1), run.videos)

    device = 'cuda' if torch.cuda.is_available() else 'cpu'
    model, clips = init_model(folder, device), analysis.load_clips(cfg, most=CLIPS)
    if isinstance(model, MSNet):
        remains = remains_of(model, clips).numpy()
        found['ghost'] = estimates(remains, clips.videos, lambda means: means[:, 0] / means[:, 1])
        leaks, record['codes'] = _leaks(model, cfg, folder)
        found |= leaks
        if 'digit' in clips.labels:
            errors = swap_errors(model, DATASETS.build(cfg.test_dataloader.dataset), CLIPS)
            found['swap'] = estimates(errors['the right frames'], np.arange(CLIPS))
    if classifier:
        windows = class_probabilities(model, init_model(classifier, device), clips)
        chances = np.concatenate([p for key, p in windows.items() if key.startswith('predicted')])
        values = np.column_stack([chances, xlogy(chances, chances).sum(axis=1)])
        found['inception'] = estimates(values, np.resize(clips.videos, len(values)), inception_of)
    kept = {name: each[: 1 + DRAWS].astype(float).round(4).tolist() for name, each in found.items()}
    return dict(record, evidence=kept)
