"""Changing a setting of the model as training goes."""

from typing import Any

from mmengine.hooks import Hook

from mmvidpred.engine.distributed import unwrap
from mmvidpred.errors import UserError
from mmvidpred.registry import HOOKS


@HOOKS.register_module()
class ScheduledValueHook(Hook):
    """Moves one attribute of the model linearly from ``start`` to ``end``.

    The value follows from the iteration alone, so ranks and resumed runs agree on it.

    Args:
        until: The share of the run after which it stays at ``end``.
    """

    def __init__(self, name: str, start: float, end: float, until: float = 1.0) -> None:
        self.name, self.start, self.end, self.until = name, start, end, until

    def before_train(self, runner: Any) -> None:
        if not hasattr(unwrap(runner.model), self.name):
            raise UserError(f"the model has no value '{self.name}' to schedule")

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        progress = min(1.0, runner.iter / (self.until * runner.max_iters))
        value = self.start + (self.end - self.start) * progress
        setattr(unwrap(runner.model), self.name, value)
        runner.message_hub.update_scalar(f'train/{self.name}', value)
