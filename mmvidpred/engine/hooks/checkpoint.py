"""Writing checkpoints, and the final weight file."""

import re
from pathlib import Path
from typing import Any

from mmengine import hooks
from mmengine.dist import is_main_process, master_only

from mmvidpred.engine.checkpoints import POINTER, current_weights
from mmvidpred.io.files import write_bytes
from mmvidpred.io.weights import save_weights
from mmvidpred.registry import HOOKS


@HOOKS.register_module()
class CheckpointHook(hooks.CheckpointHook):
    """mmengine's hook with all its settings, which also saves when a run is interrupted.

    It removes old checkpoints only once the new one is whole; the stock hook does so before.
    """

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        interruption = getattr(runner.train_loop, 'interruption', None)
        if interruption and interruption.agreed:
            self._save_checkpoint(runner)
        else:
            super().after_train_iter(runner, batch_idx, data_batch, outputs)

    def _save_checkpoint_with_step(self, runner: Any, step: int, meta: dict) -> None:
        folder, filename = Path(str(self.out_dir)), self.filename_tmpl.format(step)
        self.last_ckpt = str(folder / filename)
        runner.message_hub.update_info('last_ckpt', self.last_ckpt)
        runner.save_checkpoint(
            self.out_dir,
            filename,
            save_optimizer=self.save_optimizer,
            save_param_scheduler=self.save_param_scheduler,
            meta=meta,
            by_epoch=self.by_epoch,
        )
        if is_main_process():
            write_bytes(Path(runner.work_dir) / POINTER, self.last_ckpt.encode())
            if self.max_keep_ckpts > 0:
                for old in self._steps_saved(folder, step)[: -self.max_keep_ckpts]:
                    (folder / self.filename_tmpl.format(old)).unlink()

    def _steps_saved(self, folder: Path, until: int) -> list[int]:
        names = {path.name for path in folder.iterdir()}
        numbers = {int(digits) for name in names for digits in re.findall(r'\d+', name)}
        return sorted(n for n in numbers if n <= until and self.filename_tmpl.format(n) in names)


@HOOKS.register_module()
class WeightFileHook(hooks.Hook):
    """Ends training by writing ``model.safetensors``."""

    priority = 'LOWEST'

    @master_only
    def after_train(self, runner: Any) -> None:
        path = Path(runner.work_dir) / 'model.safetensors'
        save_weights(path, current_weights(runner, runner.iter))
        runner.logger.info(f'The trained model is {path}')
