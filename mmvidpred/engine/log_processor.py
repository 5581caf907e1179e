"""Log lines that name the stage."""

from typing import Any

from mmengine.runner import LogProcessor

from mmvidpred.registry import LOG_PROCESSORS


@LOG_PROCESSORS.register_module()
class StageLogProcessor(LogProcessor):
    """Adds the stage's progress, and leaves out what belongs to other stages."""

    def __init__(self, window_size: int = 50, by_epoch: bool = False, **kwargs: Any) -> None:
        super().__init__(window_size=window_size, by_epoch=by_epoch, **kwargs)

    def get_log_after_iter(self, runner: Any, batch_idx: int, mode: str) -> tuple[dict, str]:
        if mode != 'train' or not hasattr(runner.train_loop, 'stage'):
            return super().get_log_after_iter(runner, batch_idx, mode)
        loop, scalars = runner.train_loop, runner.message_hub.log_scalars
        stage = loop.stage
        for key in list(scalars):
            if key.endswith('lr') and not key.startswith(f'train/{stage.name}.'):
                del scalars[key]
        tag, line = super().get_log_after_iter(runner, batch_idx, mode)
        place = f'{loop.stages.index(stage) + 1}/{len(loop.stages)}'
        progress = f'{runner.iter + 1 - stage.begin}/{stage.end - stage.begin}'
        return tag, f'Stage {place} {stage.name} [{progress}]  {line}'
