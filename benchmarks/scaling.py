"""Two-rank efficiency: the step time of one rank over that of two, each with its own batch."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from common import EVERY_STEP, logged_steps, run


def step_seconds(config: str, ranks: int) -> dict[str, float]:
    script = Path(__file__).parents[1] / 'tools' / 'dist_train.sh'
    env = {**os.environ, 'OMP_NUM_THREADS': '1', 'PYTHON': sys.executable}
    with tempfile.TemporaryDirectory() as folder:
        run(script, config, ranks, '--max-iters', 120, '--work-dir', folder, *EVERY_STEP, env=env)
        stages = logged_steps(folder)
    return {name: statistics.median(r['time'] for r in rows[1:]) for name, rows in stages.items()}


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config', nargs='?', default='msnet_demo')
    one, two = (step_seconds(parser.parse_args().config, ranks) for ranks in (1, 2))
    for stage in one:
        times = f'{one[stage] * 1e3:5.1f} ms, {two[stage] * 1e3:5.1f} ms'
        print(f'{stage:10} {times}: {one[stage] / two[stage]:.0%}')
