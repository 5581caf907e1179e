"""What the metrics of predicted frames share: their files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from mmengine.evaluator import BaseMetric
from mmengine.logging import print_log

from mmvidpred.evaluation.gathering import THROUGH_THE_GROUP
from mmvidpred.evaluation.report import format_report
from mmvidpred.io.files import write_arrays, write_json


class ReportingMetric(BaseMetric):
    """Writes ``metrics.json``, with the protocol that its scores belong to.

    Args:
        out_file: Where to write the full report as JSON; it is then also printed, and
            each clip's scores go beside it as ``.npz``.
        about: Further entries for the report, such as the model and its training.

    Attributes:
        reports: The names under which scores are logged, and that a stage can monitor.
    """

    reports: tuple[str, ...]

    def __init__(
        self,
        out_file: str | None = None,
        about: dict | None = None,
        collect_device: str = THROUGH_THE_GROUP,
        prefix: str = '',
    ) -> None:
        self.default_prefix = prefix
        super().__init__(collect_device)
        self.out_file, self.about = out_file, about or {}

    def write(
        self,
        means: dict[str, Any],
        baselines: dict[str, dict],
        scores: np.ndarray,
        videos: Sequence[int],
        checksums: Sequence[int],
        **settings: Any,
    ) -> None:
        """``scores`` are ``model and baselines, clips, ...``."""
        if not self.out_file:
            return
        checksum = f'{crc32(json.dumps(checksums).encode()):08x}'
        protocol = {**(self.dataset_meta or {}), 'checksum': checksum, **settings}
        report = dict(means, clips=len(videos), baselines=baselines, protocol=protocol) | self.about
        write_arrays(Path(self.out_file).with_suffix('.npz'), dict(scores=scores, videos=videos))
        write_json(self.out_file, report)
        print_log(f'\n{format_report(report)}\nWritten to {self.out_file}', 'current')
