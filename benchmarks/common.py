"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable


def median_seconds(function: Callable[[], object], repeats: int, warm_up: int = 1) -> float:
    times = []
    for _ in range(warm_up + repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


def time_command(*arguments: object, repeats: int = 3) -> tuple[float, float]:
    """The seconds and peak MB of the fastest cold start of ``mmvidpred``."""
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, '-m', 'mmvidpred', *map(str, arguments)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(results)
