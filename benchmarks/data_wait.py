"""The share of each stage's step that is spent waiting for data, once the cache is warm.

It is mmengine's ``data_time`` over its ``time``, so it also counts the hooks between steps.
"""

import argparse
import tempfile
from typing import Any

from mmengine.hooks import Hook

from mmvidpred.apis.running import train
from mmvidpred.config import load_config
from mmvidpred.registry import HOOKS

STEPS = 25


@HOOKS.register_module()
class WaitHook(Hook):
    def after_stage(self, runner: Any, stage: Any) -> None:
        steady = STEPS - 3  # a stage's first steps include setting it up
        step, wait = (
            runner.message_hub.get_scalar(f'train/{k}').mean(steady) for k in ('time', 'data_time')
        )
        print(f'{stage.name:10} {wait * 1e3:4.1f} ms of {step * 1e3:4.0f} ms: {wait / step:.1%}')


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config')
    parser.add_argument('data_root')
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options = dict(work_dir=folder, log_level='ERROR', custom_hooks=[dict(type='WaitHook')])
        cfg = load_config(args.config, {**options, 'train_cfg.max_iters': None}, args.data_root)
        cfg.val_cfg = cfg.val_dataloader = cfg.val_evaluator = None
        for stage in cfg.train_cfg.stages.values():
            stage.iters = STEPS
        train(cfg)
