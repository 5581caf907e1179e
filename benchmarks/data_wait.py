"""The share of each stage's step that is spent waiting for data, once the cache is warm."""

import argparse
import tempfile

from common import EVERY_STEP, MMVIDPRED, logged_steps, run

if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config')
    parser.add_argument('data_root')
    parser.add_argument('options', nargs='*', metavar='KEY=VALUE')
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        where = ['--data-root', args.data_root, '--work-dir', folder]
        run(
            *MMVIDPRED, 'train', args.config, '--max-iters', 120, *where, *EVERY_STEP, *args.options
        )
        for stage, records in logged_steps(folder).items():
            steady = records[2:]  # a stage's first steps include setting it up
            step, wait = (
                sum(r[key] for r in steady) / len(steady) for key in ('time', 'data_time')
            )
            print(f'{stage:10} {wait * 1e3:4.1f} ms of {step * 1e3:4.0f} ms: {wait / step:.1%}')
