"""The metric of physical fields: each channel in its own units, beside persistence."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np

from mmvidpred.errors import UserError
from mmvidpred.evaluation.reporting import ReportingMetric
from mmvidpred.registry import METRICS


def persistence(context: np.ndarray) -> np.ndarray:
    """Each cell's last value in ``T C H W`` that is not NaN."""
    last = context[0]
    for frame in context[1:]:
        last = np.where(np.isnan(frame), last, frame)
    return last


def sum_errors(
    prediction: np.ndarray, truth: np.ndarray, known: np.ndarray, thresholds: Sequence[float]
) -> np.ndarray:
    """Sums ``C sums`` over the ``known`` cells of one frame ``C H W``.

    They are the cells, the squared and the absolute error, and for each threshold the cells
    where both reach it, then those where either does.
    """
    error = np.where(known, np.abs(prediction.astype(float) - truth), 0)
    maps = [known, error**2, error]
    for threshold in thresholds:
        predicted, observed = known & (prediction >= threshold), known & (truth >= threshold)
        maps += [predicted & observed, predicted | observed]
    return np.stack([each.sum(axis=(1, 2)) for each in maps], axis=1)


def field_scores(sums: np.ndarray, thresholds: Sequence[float]) -> dict[str, np.ndarray]:
    """From ``... sums``. A score with nothing to count is NaN."""
    cells, squared, absolute, *events = np.moveaxis(sums, -1, 0)
    with np.errstate(invalid='ignore'):
        scores = dict(rmse=np.sqrt(squared / cells), mae=absolute / cells)
        for threshold, hits, either in zip(thresholds, events[::2], events[1::2], strict=True):
            scores[f'csi_{threshold:.10g}'] = hits / either
    return scores


def relative_rmse(sums: np.ndarray, persistent: np.ndarray) -> np.ndarray:
    """Of ``... C sums``: the RMSE over persistence's, averaged over the channels that change."""
    changes = persistent[..., 1] > 0
    ratios = np.sqrt(sums[..., 1] / np.where(changes, persistent[..., 1], np.inf))
    return np.where(changes.any(axis=-1), ratios.sum(axis=-1) / changes.sum(axis=-1).clip(1), 1)


def _listed(values: np.ndarray) -> Any:
    """JSON has no NaN."""
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]


@METRICS.register_module()
class FieldMetrics(ReportingMetric):
    """RMSE, MAE and the critical success index, pooled over all clips and cells.

    A cell counts where the truth has data, and so has some frame of the context.

    Args:
        thresholds: For the critical success index, in the data's units; a value reaches one if
            it is at least as great.
    """

    reports = ('relative_rmse',)

    def __init__(self, thresholds: Sequence[float] = (), **options: Any) -> None:
        super().__init__(**options)
        self.thresholds = sorted(set(map(float, thresholds)))

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            context, future, prediction = (
                sample[key].cpu().numpy() for key in ('context', 'gt_future', 'pred_future')
            )
            last, steps = persistence(context), []
            for frame, truth in zip(prediction, future, strict=True):
                known = ~np.isnan(truth) & ~np.isnan(last)
                steps.append([sum_errors(x, truth, known, self.thresholds) for x in (frame, last)])
            checksum = crc32(context.tobytes() + future.tobytes())
            self.results.append((np.swapaxes(steps, 0, 1), int(sample['video_id']), checksum))

    def _summarize(self, sums: np.ndarray, persistent: np.ndarray) -> dict[str, Any]:
        """Of ``T C sums``; each score is a list with an entry for each channel."""
        whole, curves = (field_scores(each, self.thresholds) for each in (sums.sum(axis=0), sums))
        return {
            'relative_rmse': float(relative_rmse(sums.sum(axis=0), persistent.sum(axis=0))),
            **{name: _listed(values) for name, values in whole.items()},
            'per_frame': {name: _listed(values.T) for name, values in curves.items()},
        }

    def compute_metrics(self, results: list) -> dict[str, float]:
        sums, sequences, checksums = zip(*results, strict=True)
        scores = np.stack(sums, axis=1)  # model and persistence, clips, T, C, sums
        model, persistent = scores.sum(axis=1)
        if not model[..., 0].any():
            raise UserError('nothing can be scored: these clips hold only NaN')
        if not np.isfinite(model).all():
            raise UserError('the prediction is NaN or infinite where the truth has data')
        report = self._summarize(model, persistent)
        baselines = dict(persistence=self._summarize(persistent, persistent))
        self.write(report, baselines, scores, sequences, checksums, thresholds=self.thresholds)
        return dict(relative_rmse=report['relative_rmse'])
