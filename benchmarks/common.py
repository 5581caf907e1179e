"""What the benchmarks share."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

MAIN = """
import atexit, runpy
atexit.register(lambda: print(open('/proc/self/status').read()))
runpy.run_module('mmvidpred', run_name='__main__')
"""


def median_seconds(function: Callable[[], object], repeats: int, warm_up: int = 1) -> float:
    times = []
    for _ in range(warm_up + repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


def peak_megabytes(status: str) -> float:
    """From the text of ``/proc/PID/status``. A child's ``ru_maxrss`` would include its parent."""
    return int(re.findall(r'VmHWM:\s*(\d+)', status)[0]) / 1024


def time_command(*arguments: object, repeats: int = 3) -> tuple[float, float]:
    """The seconds and peak MB of the fastest cold start of ``mmvidpred``."""
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = subprocess.check_output([sys.executable, '-c', MAIN, *map(str, arguments)])
        results.append((time.perf_counter() - start, peak_megabytes(output.decode())))
    return min(results)
