"""Keeping the weights that validated best."""

from pathlib import Path
from typing import Any

from mmengine.dist import is_main_process
from mmengine.hooks import Hook

from mmvidpred.engine.checkpoints import current_weights
from mmvidpred.engine.distributed import unwrap
from mmvidpred.engine.schedule import Stage
from mmvidpred.errors import check_names
from mmvidpred.io.weights import save_checkpoint
from mmvidpred.registry import HOOKS

LOWER_IS_BETTER = ('mse', 'mae', 'loss')


@HOOKS.register_module()
class BestWeightsHook(Hook):
    """Writes ``best_<stage>.pth`` for stages with a ``monitor``, and applies ``restore_best``.

    The best weights also travel in each checkpoint, so a resumed run needs no other file.
    """

    def __init__(self) -> None:
        self.best: dict[str, Any] = {}

    def before_train(self, runner: Any) -> None:
        if runner.val_loop is not None:
            reported = [getattr(m, 'reports', None) for m in runner.val_evaluator.metrics]
            monitors = [s.monitor for s in getattr(runner.train_loop, 'stages', ()) if s.monitor]
            if all(reported):
                check_names('monitor', monitors, [n for names in reported for n in names or ()])

    def after_val_epoch(self, runner: Any, metrics: dict[str, float] | None = None) -> None:
        stage = getattr(runner._train_loop, 'stage', None)
        if stage is None or stage.monitor is None or not metrics:
            return
        check_names('monitor', [stage.monitor], metrics)
        sign = -1 if any(word in stage.monitor for word in LOWER_IS_BETTER) else 1
        merit = sign * float(metrics[stage.monitor])
        if self.best and merit <= self.best['merit']:
            return
        weights = current_weights(runner, runner.iter)
        tensors = {name: tensor.clone() for name, tensor in weights.tensors.items()}
        self.best = dict(merit=merit, iter=runner.iter, state_dict=tensors)
        if is_main_process():
            meta = dict(model=weights.model, training=weights.training)
            path = Path(runner.work_dir) / f'best_{stage.name}.pth'
            save_checkpoint(path, dict(state_dict=tensors, meta=meta))

    def after_stage(self, runner: Any, stage: Stage) -> None:
        if stage.restore_best and self.best:
            unwrap(runner.model).load_state_dict(self.best['state_dict'])
            runner.logger.info(f'Kept iteration {self.best["iter"]}, the best by {stage.monitor}')
        self.best = {}

    def before_save_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        checkpoint['best_of_stage'] = self.best

    def after_load_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        self.best = checkpoint.get('best_of_stage', {})
