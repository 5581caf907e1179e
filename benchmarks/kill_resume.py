"""Kill a run with SIGKILL at a random moment, resume it, and compare the final weights.

Each trial is a new run with a loader worker, augmentation and a checkpoint every other
iteration. Runs are forked after the imports, so the kills land in the run itself.
"""

import argparse
import multiprocessing
import os
import random
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from mmvidpred.apis.running import train
from mmvidpred.config import load_config
from mmvidpred.utils import register_all_modules

OPTIONS = {
    'log_level': 'ERROR',
    'train_cfg.max_iters': 20,
    'train_cfg.val_interval': 6,
    'train_dataloader.batch_size': 2,
    'train_dataloader.num_workers': 1,
    'train_dataloader.dataset.pipeline': [dict(type='RandomFlip'), dict(type='RandomZoom')],
    'val_dataloader.dataset.clips': 2,
    'default_hooks.checkpoint.interval': 2,
    'default_hooks.checkpoint.max_keep_ckpts': 1,
    'default_hooks.preview.clips': 0,
}


def launch(config: str, work_dir: Path, kill_after: float | None = None) -> bool:
    """Run with --resume in a process group of its own, and say whether it was killed."""

    def child() -> None:
        os.setsid()
        train(load_config(config, {**OPTIONS, 'work_dir': str(work_dir)}), resume=True)

    process = multiprocessing.get_context('fork').Process(target=child)
    process.start()
    process.join(kill_after)
    if process.is_alive():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()
    if process.exitcode not in (0, -signal.SIGKILL):
        raise SystemExit(f'{work_dir}: the run failed')
    return process.exitcode != 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--config', default='msnet_demo')
    parser.add_argument('--kills', type=int, default=50)
    args = parser.parse_args()
    register_all_modules()
    rng, states, same = random.Random(0), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        launch(args.config, Path(folder))
        duration, expected = (
            time.perf_counter() - start,
            Path(folder, 'model.safetensors').read_bytes(),
        )
    while states.total() < args.kills:
        with tempfile.TemporaryDirectory() as folder:
            work_dir = Path(folder)
            if not launch(args.config, work_dir, rng.uniform(0, duration)):
                continue
            saved = [int(path.stem[5:]) for path in work_dir.glob('iter_*.pth')]
            writing = ', mid-write' if any(work_dir.glob('.partial-*')) else ''
            states[f'{max(saved, default=0):02}{writing}'] += 1
            launch(args.config, work_dir)
            same += (work_dir / 'model.safetensors').read_bytes() == expected
    print(f'Last checkpoint at the kill: {dict(sorted(states.items()))}')
    print(f'{same} of {args.kills} killed runs ended with the same weight file, byte for byte')
    raise SystemExit(same != args.kills)


if __name__ == '__main__':
    main()
