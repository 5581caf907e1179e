"""Test the papers' claims. Run it again to continue; with no data, it only reports."""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, starmap
from pathlib import Path

from plan import MINUTES, Job, jobs
from scores import code_table, score_table
from verdicts import report


def call(log: Path, *arguments: object) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open('a') as file:
        command, variables = [sys.executable, *map(str, arguments)], {'OMP_NUM_THREADS': '1'}
        if subprocess.call(command, stdout=file, stderr=file, env=os.environ | variables):
            raise SystemExit(f'A step failed; see {log}')


def record_of(job: Job) -> Path:
    return (args.records or args.out / 'records') / f'{job.name}.json'


def run(job: Job) -> None:
    where = getattr(args, job.data), args.out, args.minutes, record_of(job)
    call(args.out / job.name / 'study.log', Path(__file__).with_name('run.py'), job.name, *where)
    print(f'{job.name} is done', flush=True)


def gather() -> dict:
    """Data set -> role -> the record of each seed."""
    found: dict = defaultdict(lambda: defaultdict(list))
    for job in jobs():
        if record_of(job).is_file():
            found[job.data][job.role].append(json.loads(record_of(job).read_bytes()))
    return found


if __name__ == '__main__':
    parser = argparse.ArgumentParser('claims', description=__doc__)
    add = parser.add_argument
    add('--kth', metavar='DIR', help='the KTH folder; without it, KTH is left out')
    add('--mmnist', metavar='DIR', help='the MNIST folder, likewise')
    add('--out', type=Path, default=Path('work_dirs/claims'), metavar='DIR')
    add('--records', type=Path, metavar='DIR', help="each run's results; default: OUT/records")
    add('--minutes', type=float, default=MINUTES, help=f'core-minutes a run; default: {MINUTES}')
    add('--jobs', type=int, default=os.cpu_count(), help='runs at once; default: one a core')
    args = parser.parse_args()
    left = [job for job in jobs() if getattr(args, job.data) and not record_of(job).is_file()]
    if any(job.data == 'kth' for job in left):
        folder = args.out / 'classifier'
        training = 'train', 'action_kth_subset', '--resume', '--data-root', args.kth
        call(folder / 'study.log', '-m', 'mmvidpred', *training, '--work-dir', folder)
    with ThreadPoolExecutor(args.jobs) as pool:
        list(pool.map(run, left))
    records = gather()
    if not records:
        parser.error('give --kth, --mmnist or --records')
    tables = starmap(score_table, records.items()), starmap(code_table, records.items())
    text = '\n'.join(chain(report(records), *chain(*tables)))
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / 'claims.md').write_text(text, encoding='utf-8')
    print(text)
