"""How well a linear classifier can read each label from each code."""

from copy import deepcopy
from typing import Any

import numpy as np
import torch

from mmvidpred.analysis.codes import Codes, encode, require_labels
from mmvidpred.errors import UserError, require_extra
from mmvidpred.models import DisentangledPredictor

FOLDS = 5


def untrained_copy(model: DisentangledPredictor, seed: int = 0) -> DisentangledPredictor:
    """The same networks with random weights; a flow network keeps its own."""
    copy = deepcopy(model)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        for name, part in copy.named_children():
            layers: Any = part.modules() if name != 'flow' else ()
            for layer in layers:
                if hasattr(layer, 'reset_parameters'):
                    layer.reset_parameters()
    return copy


def guess_labels(codes: np.ndarray, labels: np.ndarray, videos: np.ndarray) -> np.ndarray:
    """Each clip's label, by a ridge classifier that was fitted to other videos."""
    from sklearn.linear_model import RidgeClassifierCV
    from sklearn.model_selection import GroupKFold

    folds = min(FOLDS, len(np.unique(videos)))
    if folds < 2:
        raise UserError('probes need clips from at least two videos; add --splits')
    codes = (codes - codes.mean(axis=0)) / max(np.sqrt(codes.var(axis=0).sum()), 1e-12)
    guesses = np.empty_like(labels)
    for fit, held in GroupKFold(folds, shuffle=True, random_state=0).split(codes, groups=videos):
        if len(np.unique(labels[fit])) == 1:
            guesses[held] = labels[fit][0]
        else:
            classifier = RidgeClassifierCV(np.logspace(-2, 2, 5)).fit(codes[fit], labels[fit])
            guesses[held] = classifier.predict(codes[held])
    return guesses


def probe(codes: np.ndarray, labels: np.ndarray, videos: np.ndarray) -> tuple[float, float]:
    """The accuracy of :func:`guess_labels`, and chance: the share of the commonest label."""
    guesses = guess_labels(codes, labels, videos)
    return float((guesses == labels).mean()), float(np.bincount(labels).max() / len(labels))


def probes(model: DisentangledPredictor, codes: Codes) -> dict:
    """Each code's accuracy for each label, with what is needed to judge it.

    An untrained encoder shows what the input alone gives away. The variance shows a code
    that has collapsed, which would otherwise look perfectly suppressed.
    """
    require_extra('analysis', 'sklearn')
    clips, report = codes.clips, {}
    control = encode(untrained_copy(model), clips)
    for kind, values in codes.kinds.items():
        for name, labels in require_labels(clips).items():
            accuracy, chance = probe(values, labels, clips.videos)
            report[f'{kind} → {name}'] = dict(
                accuracy=accuracy,
                untrained=probe(control.kinds[kind], labels, clips.videos)[0],
                chance=chance,
                variance=float(values.var(axis=0).mean()),
            )
    return report
