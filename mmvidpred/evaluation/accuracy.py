"""The metric of the action classifier behind the inception score."""

from collections.abc import Sequence
from typing import Any

from mmengine.evaluator import BaseMetric

from mmvidpred.evaluation.gathering import THROUGH_THE_GROUP
from mmvidpred.io.files import write_json
from mmvidpred.registry import METRICS


@METRICS.register_module()
class Accuracy(BaseMetric):
    """The share of clips whose ``pred_label`` is their ``gt_label``."""

    default_prefix = ''
    reports = ('accuracy',)

    def __init__(self, out_file: str | None = None, about: dict | None = None) -> None:
        super().__init__(THROUGH_THE_GROUP)
        self.out_file, self.about = out_file, about or {}

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        self.results += [bool(s['pred_label'] == s['gt_label']) for s in data_samples]

    def compute_metrics(self, results: list) -> dict[str, float]:
        metrics = {'accuracy': sum(results) / len(results)}
        if self.out_file:
            report = dict(metrics, clips=len(results), protocol=self.dataset_meta, **self.about)
            write_json(self.out_file, report)
        return metrics
