"""Test the papers' claims: 42 runs of ten core-minutes. Run it again to continue."""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, starmap
from pathlib import Path

import numpy as np
from plan import MMNIST_TEST_CLIPS, Job, jobs
from scores import score_table
from verdicts import report


def call(log: Path, *arguments: object) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open('a') as file:
        command, variables = [sys.executable, *map(str, arguments)], {'OMP_NUM_THREADS': '1'}
        if subprocess.call(command, stdout=file, stderr=file, env=os.environ | variables):
            raise SystemExit(f'A step failed; see {log}')


def folder_of(job: Job) -> Path:
    return args.out / job.data / f'{job.role}_{job.seed}'


def mmvidpred(command: str, config: str, folder: Path, data: str, *rest: object) -> None:
    places = '--work-dir', folder, '--data-root', getattr(args, data)
    call(folder / 'study.log', '-m', 'mmvidpred', command, config, *rest, *places)


def run(job: Job) -> None:
    folder = folder_of(job)
    iterations = round(job.iterations * args.minutes / 10)
    options = f'randomness.seed={job.seed}', 'train_dataloader.num_workers=0'
    training = '--resume', '--max-iters', iterations, '--cfg-options', *options
    mmvidpred('train', job.config, folder, job.data, *training)  # refuses another budget
    if (folder / 'evidence.npz').is_file():
        return
    fewer = '--cfg-options', f'test_dataloader.dataset.clips={MMNIST_TEST_CLIPS}'
    mmvidpred('test', job.config, folder, job.data, folder, *fewer * (job.data == 'mmnist'))
    script, classifier = Path(__file__).with_name('evidence.py'), [args.out / 'classifier']
    call(folder / 'study.log', script, folder, job.config, *classifier * (job.data == 'kth'))
    print(f'{folder} is done', flush=True)


def gather(done: list[Job], file: str, read: Callable[[Path], dict]) -> dict:
    """Data set -> role -> what one file of each seed holds."""
    found: dict = defaultdict(lambda: defaultdict(list))
    for job in done:
        found[job.data][job.role].append(read(folder_of(job) / file))
    return found


if __name__ == '__main__':
    parser = argparse.ArgumentParser('claims', description=__doc__)
    add = parser.add_argument
    add('--kth', metavar='DIR', help='the KTH folder; without it, KTH is left out')
    add('--mmnist', metavar='DIR', help='the MNIST folder, likewise')
    add('--out', type=Path, required=True, metavar='DIR')
    add('--minutes', type=float, default=10, help='core-minutes a run; default: 10')
    add('--jobs', type=int, default=os.cpu_count(), help='runs at once; default: one a core')
    args = parser.parse_args()
    chosen = [job for job in jobs() if getattr(args, job.data)]
    if not chosen:
        parser.error('give --kth, --mmnist or both')
    if args.kth:
        mmvidpred('train', 'action_kth_subset', args.out / 'classifier', 'kth', '--resume')
    with ThreadPoolExecutor(args.jobs) as pool:
        list(pool.map(run, chosen))
    evidence = gather(chosen, 'evidence.npz', lambda path: dict(np.load(path)))
    tests = gather(chosen, 'metrics.json', lambda path: json.loads(path.read_bytes()))
    text = '\n'.join(chain(report(evidence), *starmap(score_table, tests.items())))
    (args.out / 'claims.md').write_text(text, encoding='utf-8')
    print(text)
