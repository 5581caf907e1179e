"""Resident memory over a run ten times as long as the demo. Linux only."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

from mmengine.config import DictAction
from mmengine.hooks import Hook

from mmvidpred.apis.running import train
from mmvidpred.config import load_config
from mmvidpred.registry import HOOKS


@HOOKS.register_module()
class MemoryHook(Hook):
    def after_train_iter(self, runner: Any, **_: Any) -> None:
        if (runner.iter + 1) % (runner.max_iters // 20) == 0:
            resident = int(Path('/proc/self/statm').read_text().split()[1]) * os.sysconf(
                'SC_PAGESIZE'
            )
            print(
                f'{runner.iter + 1:6} {runner.train_loop.stage.name:10} {resident / 1e6:5.0f} MB',
                flush=True,
            )


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--cfg-options', nargs='+', action=DictAction, default={})
    with tempfile.TemporaryDirectory() as folder:
        options = dict(work_dir=folder, log_level='ERROR', custom_hooks=[dict(type='MemoryHook')])
        cfg = load_config('msnet_demo', {**options, **parser.parse_args().cfg_options})
        cfg.train_cfg.max_iters = 10 * sum(stage.iters for stage in cfg.train_cfg.stages.values())
        train(cfg)
