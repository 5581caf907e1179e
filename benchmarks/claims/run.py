"""Train, test and measure one job of the plan, and write its record."""

import json
import sys
import time
from pathlib import Path

from evidence import measure
from plan import MINUTES, MMNIST_TEST_CLIPS, Job, jobs

from mmvidpred.apis.running import test, train
from mmvidpred.config import load_config

SCORES = ('psnr', 'ssim', 'mse')


def best_validation(folder: Path) -> float | None:
    logs = folder.glob('*/vis_data/scalars.json')
    lines = (json.loads(line) for log in logs for line in log.read_bytes().splitlines())
    return max((line['psnr'] for line in lines if 'psnr' in line), default=None)


def run(job: Job, data_root: str, out: Path, minutes: float) -> dict:
    folder, iterations = out / job.name, round(job.iterations * minutes / MINUTES)
    options = {
        'work_dir': str(folder),
        'randomness.seed': job.seed,
        'train_cfg.max_iters': iterations,
        'train_cfg.precision': 'float32',
        'train_dataloader.num_workers': 0,
        **job.options,
    }
    if job.data == 'mmnist':
        options['test_dataloader.dataset.clips'] = MMNIST_TEST_CLIPS
    cfg, start = load_config(job.config, options, data_root), time.process_time()
    weights = train(cfg, resume=True)  # which refuses another budget
    record = dict(config=job.config, options=job.options, iterations=iterations)
    record['core_minutes'] = round((time.process_time() - start) / 60, 1)
    record['validation_psnr'] = best_validation(folder)
    test(cfg, weights)
    report = json.loads((folder / 'metrics.json').read_bytes())
    for name, scores in dict(model=report, **report['baselines']).items():
        record.setdefault('scores', {})[name] = {score: scores[score] for score in SCORES}
    return record | measure(folder, cfg, out / 'classifier' if job.data == 'kth' else None)


if __name__ == '__main__':
    name, data_root, out, minutes, file = sys.argv[1:]
    (job,) = (job for job in jobs() if job.name == name)
    record = run(job, data_root, Path(out), float(minutes))
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(json.dumps(record, separators=(',', ':')) + '\n', encoding='utf-8')
