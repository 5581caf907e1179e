"""Two-rank efficiency: the step time of one rank over that of two, each with its own batch."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

OPTIONS = ['default_hooks.logger.interval=1', 'log_processor.window_size=1']


def step_seconds(config: str, ranks: int) -> dict[str, float]:
    """The median step of each stage, with one thread a rank."""
    command = [Path(__file__).parents[1] / 'tools' / 'dist_train.sh', config, str(ranks)]
    env = {**os.environ, 'OMP_NUM_THREADS': '1', 'PYTHON': sys.executable}
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        command += ['--max-iters=160', '--no-validate', '--work-dir', folder, '--cfg-options']
        subprocess.run([*command, *OPTIONS], env=env, check=True, stdout=subprocess.DEVNULL)
        (scalars,) = Path(folder).glob('*/vis_data/scalars.json')
        for record in map(json.loads, scalars.read_text().splitlines()):
            stage = next(key for key in record if key.endswith('.lr')).split('.')[0]
            times[stage].append(record['time'])
    return {stage: statistics.median(steps) for stage, steps in times.items()}


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config', nargs='?', default='msnet_demo')
    one, two = (step_seconds(parser.parse_args().config, ranks) for ranks in (1, 2))
    for stage in one:
        times = f'{one[stage] * 1e3:5.1f} ms, {two[stage] * 1e3:5.1f} ms'
        print(f'{stage:10} {times}: {one[stage] / two[stage]:.0%}')
