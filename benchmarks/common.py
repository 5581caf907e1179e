"""What the benchmarks share."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

MMVIDPRED = [sys.executable, '-m', 'mmvidpred']


def run(*command: object, **kwargs: Any) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL, **kwargs)


def median_seconds(function: Callable[[], object], repeats: int, warm_up: int = 1) -> float:
    times = []
    for _ in range(warm_up + repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


def logged_steps(work_dir: str | Path) -> dict[str, list[dict]]:
    """Each stage's training records, from a run that logged every iteration."""
    (scalars,) = Path(work_dir).glob('*/vis_data/scalars.json')
    stages: dict[str, list[dict]] = {}
    for record in map(json.loads, scalars.read_text().splitlines()):
        if rates := [key for key in record if key.endswith('.lr')]:
            stages.setdefault(rates[0].split('.')[0], []).append(record)
    return stages


EVERY_STEP = [
    '--no-validate',
    '--cfg-options',
    'default_hooks.logger.interval=1',
    'log_processor.window_size=1',
    'default_hooks.preview.clips=0',
]
