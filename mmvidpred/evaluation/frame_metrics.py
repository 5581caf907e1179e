"""The metric of every video predictor, beside the trivial baselines."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np

from mmvidpred.errors import UserError, check_names
from mmvidpred.evaluation.baselines import BASELINES
from mmvidpred.evaluation.reporting import ReportingMetric
from mmvidpred.evaluation.scores import ALL_SCORES, SCORES, SSIM_VARIANTS, score_frames
from mmvidpred.lpips import LPIPS
from mmvidpred.registry import METRICS


def score_beside(
    baselines: Sequence[str],
    predictions: Sequence[np.ndarray],
    context: np.ndarray,
    truth: np.ndarray,
    ssim: str = 'gaussian',
    lpips: LPIPS | None = None,
) -> np.ndarray:
    """Score one clip's predictions, then baselines: ``candidates scores T``."""
    trivial = [BASELINES[name](context, len(truth)) for name in baselines]
    whole = [*predictions, *(np.broadcast_to(frames, truth.shape) for frames in trivial)]
    scores = np.stack([score_frames(frames, truth, ssim) for frames in whole])
    return np.hstack([scores, lpips([*predictions, *trivial], truth)[:, None]]) if lpips else scores


def summarize(scores: np.ndarray) -> dict[str, Any]:
    """Average ``clips scores T`` into each score's mean and its curve over the horizon."""
    curves = dict(zip(ALL_SCORES, scores.mean(axis=0, dtype=float), strict=False))
    means = {name: float(curve.mean()) for name, curve in curves.items()}
    return {**means, 'per_frame': {name: curve.tolist() for name, curve in curves.items()}}


@METRICS.register_module()
class FrameMetrics(ReportingMetric):
    """Scores each predicted frame as it arrives, and keeps only the numbers.

    Args:
        ssim: ``gaussian`` (11×11, σ 1.5) or ``openstl`` (uniform 7×7, data range 2).
        baselines: The trivial predictors to score on the same clips.
        lpips: Also score LPIPS. True downloads its weights, and a name reads them from that folder.
    """

    reports = ('psnr', 'ssim', 'mse_frame_sum', 'mae_frame_sum')

    def __init__(
        self,
        ssim: str = 'gaussian',
        baselines: Sequence[str] = tuple(BASELINES),
        lpips: bool | str = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        check_names('SSIM variant', [ssim], SSIM_VARIANTS)
        check_names('baseline', baselines, BASELINES)
        self.ssim, self.baselines = ssim, baselines
        self.lpips = LPIPS.pretrained(lpips) if lpips else None

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            context, truth, prediction = (
                sample[key].cpu().numpy() for key in ('context', 'gt_future', 'pred_future')
            )
            lpips = self.lpips.to(sample['pred_future'].device) if self.lpips else None
            scores = score_beside(self.baselines, [prediction], context, truth, self.ssim, lpips)
            levels = (np.concatenate([context, truth]) * 255 + 0.5).astype(np.uint8)
            self.results.append((scores, int(sample.get('video_id', 0)), crc32(levels.tobytes())))

    def compute_metrics(self, results: list) -> dict[str, float]:
        of_clips, videos, checksums = zip(*results, strict=True)
        model, *trivial = scores = np.stack(of_clips, axis=1)
        if not np.isfinite(model).all():
            raise UserError('the model predicted non-finite frames, which cannot be scored')
        report = summarize(model)
        baselines = dict(zip(self.baselines, map(summarize, trivial), strict=True))
        units = "summed over a frame's pixels and channels, in 0–1 units"
        self.write(report, baselines, scores, videos, checksums, ssim=self.ssim, mse_and_mae=units)
        logged = {label: report[score] for label, score in zip(self.reports, SCORES, strict=True)}
        return logged | ({'lpips': report['lpips']} if self.lpips else {})
