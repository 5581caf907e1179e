"""Clips a second in training and prediction, on drawn digits, at each precision."""

import argparse
import tempfile

import torch
from common import median_seconds

from mmvidpred.config import load_config
from mmvidpred.engine import VideoRunner
from mmvidpred.hardware import reuse_freed_memory


def measure(config: str, precision: str, batch: int, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = {'work_dir': folder, 'log_level': 'ERROR', 'train_cfg.precision': precision}
        cfg = load_config(config, {**options, 'model.precision': precision})
        clip = {key: cfg.model[key] for key in ('context', 'horizon', 'size', 'channels')}
        cfg.train_dataloader.update(batch_size=batch, num_workers=0)
        cfg.train_dataloader.dataset = dict(type='DrawnDigits', split='train', **clip)
        runner = VideoRunner.from_cfg(cfg)
        loop, model = runner.train_loop, runner.model
        clips = model.prepare(model.data_preprocessor(next(iter(loop.dataloader)))['data_samples'])
        step = list(loop.steps.values())[-1]
        training = median_seconds(lambda: step.train([clips]), repeats)
        with torch.no_grad():
            predicting = median_seconds(lambda: model.eval()(clips.context).cpu(), repeats)
    print(f'{precision:8} train {batch / training:6.2f}, predict {batch / predicting:6.2f} clips/s')


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config')
    parser.add_argument('--batch', type=int, default=16)
    parser.add_argument('--repeats', type=int, default=3)
    parser.add_argument('--precisions', nargs='+', default=['auto', 'float32'])
    args = parser.parse_args()
    reuse_freed_memory()
    for precision in args.precisions:
        measure(args.config, precision, args.batch, args.repeats)
