"""Announcing stages."""

import time
from typing import Any

from mmengine.hooks import Hook

from mmvidpred.engine.schedule import Stage
from mmvidpred.registry import HOOKS


@HOOKS.register_module()
class StageProgressHook(Hook):
    """Logs what each stage trains and how long it took."""

    def before_stage(self, runner: Any, stage: Stage) -> None:
        scalars = runner.message_hub.log_scalars
        for key in [key for key in scalars if key.startswith('train/')]:
            del scalars[key]  # or the last stage's losses would be logged on and on
        precision = str(runner.train_loop.dtype).removeprefix('torch.')
        runner.logger.info(
            f"Stage '{stage.name}': iterations {stage.begin + 1}–{stage.end} in {precision}, "
            f'training {", ".join(sorted(stage.parts))}'
        )
        self.started = time.perf_counter()

    def after_stage(self, runner: Any, stage: Stage) -> None:
        runner.logger.info(f"Stage '{stage.name}' took {time.perf_counter() - self.started:.0f} s")
