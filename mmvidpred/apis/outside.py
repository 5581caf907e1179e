"""Another program's predictions, in the place of a model."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mmvidpred.datasets import ClipDataset
from mmvidpred.errors import UserError
from mmvidpred.io.array_source import map_array
from mmvidpred.models import BasePredictor
from mmvidpred.structures import Batch

CHECKED_CLIPS = 16
MARGIN, MOST_BEYOND = 0.5, 0.01  # at most this share of the values may lie so far outside 0–1
FIELD_FACTOR = 5  # in the truth's standard deviations


class OutsidePredictions(BasePredictor):
    """Answers each clip of a data set with its entry in a ``.npy`` file ``N T C H W``."""

    def __init__(self, path: Path, clips: ClipDataset) -> None:
        super().__init__(**asdict(clips.clip), fields={} if clips.is_field else None)
        self.path, stored = path, map_array(path)
        wanted = len(clips), *clips[0]['gt_future'].shape
        if stored.shape[1:] != wanted[1:]:
            raise UserError(f'{path}: has shape {stored.shape}, but N T C H W must be {wanted}')
        if len(stored) != len(clips):
            raise UserError(
                f'{path}: has {len(stored)} predictions for {len(clips)} clips; predict all that '
                '`mmvidpred clips` writes with the same options, in order'
            )
        indices = np.unique(np.linspace(0, len(clips) - 1, CHECKED_CLIPS).astype(int)).tolist()
        truth = np.stack([_thinned(clips[index]['gt_future'].numpy()) for index in indices])
        sample = np.stack([_thinned(self._read(index)) for index in indices])
        cause = _other_units(sample, truth) if self.fields else _other_scale(sample, truth / 255)
        if cause:
            low, high = np.nanmin(stored[0]), np.nanmax(stored[0])
            raise UserError(f'{path}: {cause}; its first clip spans {low:.3g} to {high:.3g}')

    def _read(self, index: int) -> np.ndarray:
        stored = map_array(self.path)[index]  # mapped anew, which keeps memory flat
        if self.fields:
            return np.array(stored, float)
        if not np.isfinite(stored).all():
            raise UserError(f'{self.path}: clip {index} holds NaN or infinite values')
        return np.array(stored, np.float32) / (255 if stored.dtype.kind in 'ui' else 1)

    def infer(self, context: Tensor, batch: Batch | None) -> Tensor:
        assert batch is not None  # whose seeds, outside training, are the clips' indices
        frames = torch.from_numpy(np.stack([self._read(index) for index in batch.seeds.tolist()]))
        return frames if self.fields else frames.clamp_(0, 1)


def _thinned(clip: np.ndarray) -> np.ndarray:
    step = max(1, max(clip.shape[2:]) // 64)
    return np.array(clip[..., ::step, ::step], float)


def _other_scale(frames: np.ndarray, truth: np.ndarray) -> str | None:
    """Why these are plainly not pictures in 0–1, if they are not."""

    def error(guess: np.ndarray) -> float:
        return float(np.square(guess - truth).mean())

    if frames.min() < -0.1 and error(frames / 2 + 0.5) < error(frames.clip(0, 1)) / 3:
        return 'its values seem to span -1 to 1; save (x + 1) / 2'
    if (np.abs(frames - 0.5) > 0.5 + MARGIN).mean() > MOST_BEYOND:
        return 'floats must be in 0–1, and whole numbers in 0–255'
    if 0 < frames.max() <= 1.5 / 255 < truth.max() / 10:
        return 'its values are 255 times too small; floats are in 0–1, and whole numbers in 0–255'
    return None


def _other_units(values: np.ndarray, truth: np.ndarray) -> str | None:
    for channel in range(truth.shape[2]):
        known = np.isfinite(values[:, :, channel] + truth[:, :, channel])
        own, true = values[:, :, channel][known], truth[:, :, channel][known]
        if not (true.size and true.std()):
            continue
        is_far = np.sqrt(np.square(own - true).mean()) > FIELD_FACTOR * true.std()
        # A forecast may well be flat, but then it does not also follow the truth closely.
        follows = own.std() and np.corrcoef(own, true)[0, 1] > 0.5
        if is_far or (follows and own.std() < true.std() / FIELD_FACTOR):
            return (
                f"channel {channel} is not in the data's units, where its mean is {true.mean():.3g}"
            )
    return None
