"""Train a `_paper` config for at most 30 core-minutes, and show its losses and where it stands."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from mmengine.config import Config
from plan import MMNIST_TEST_CLIPS

from mmvidpred.apis.running import test, train
from mmvidpred.config import datasets_of, load_config

# Config -> the one whose clips it borrows, and its iterations.
RUNS = {
    'msnet_kth_paper': ('msnet_kth_subset', 800),
    'msnet_mmnist_paper': ('msnet_mmnist', 2200),
    'seenet_kth_paper': ('msnet_kth_subset', 300),
    'seenet_mmnist_paper': ('msnet_mmnist', 1500),
}
LOG_INTERVAL = 10


def short_run(name: str, data_root: str, folder: Path) -> Config:
    lender, iterations = RUNS[name]
    options = {
        'work_dir': str(folder),
        'train_cfg.max_iters': iterations,
        'default_hooks.logger.interval': LOG_INTERVAL,
        'log_processor.window_size': LOG_INTERVAL,
    }
    if name.startswith('seenet'):
        options['model.flow'] = dict(_delete_=True, type='DISFlow')
    cfg = load_config(name, options, data_root)
    for split, lent in datasets_of(load_config(lender)).items():
        datasets_of(cfg)[split].update(
            {k: lent[k] for k in ('type', 'videos', 'clips') if k in lent}
        )
    if 'mmnist' in name:
        cfg.test_dataloader.dataset.clips = MMNIST_TEST_CLIPS
    return cfg


def loss_trends(folder: Path) -> dict[str, tuple[float, float]]:
    """Each stage's terms, averaged over the first and the last tenth of its log."""
    curves = defaultdict(dict)
    for path in sorted(folder.glob('*/vis_data/scalars.json')):
        for line in map(json.loads, path.read_bytes().splitlines()):
            for stage in {key.split('.')[0] for key in line if key.endswith('.lr')}:
                for term in (key for key in line if key.startswith('loss_')):
                    curves[f'{stage} {term}'][line['step']] = line[term]
    trends = {}
    for name, curve in curves.items():
        values, tenth = list(curve.values()), max(1, len(curve) // 10)
        trends[name] = np.mean(values[:tenth]), np.mean(values[-tenth:])
    return trends


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config', choices=RUNS)
    parser.add_argument('--data-root', required=True, metavar='DIR')
    parser.add_argument('--work-dir', type=Path, required=True, metavar='DIR')
    args = parser.parse_args()
    cfg = short_run(args.config, args.data_root, args.work_dir)
    test(cfg, train(cfg, resume=True))
    for name, (first, last) in loss_trends(args.work_dir).items():
        print(f'{name:45} {first:10.4g} → {last:.4g}')
