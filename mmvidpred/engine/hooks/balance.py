"""Pausing whichever side of a GAN is winning."""

from typing import Any

from mmengine.hooks import Hook

from mmvidpred.engine.distributed import unwrap
from mmvidpred.errors import check_names
from mmvidpred.registry import HOOKS

TERMS = ('critic_real', 'critic_fake')


@HOOKS.register_module()
class AdversarialBalanceHook(Hook):
    """MCnet's rule, on the critic's loss terms as averaged over all ranks.

    The critic pauses once a term is below ``margin``, and the generator once one is above
    ``1 − margin``. Both resume when both are paused.

    Args:
        critic, generator: Names of the two updates.
    """

    def __init__(
        self, critic: str = 'critic', generator: str = 'generator', margin: float = 0.3
    ) -> None:
        self.critic, self.generator, self.margin = critic, generator, margin

    def before_train(self, runner: Any) -> None:
        model = unwrap(runner.model)
        updates = {name for stage in runner.train_loop.stages for name in stage.updates}
        check_names('update', [self.critic, self.generator], {*updates, *model.switched_off})
        check_names('loss term', TERMS, model.terms)

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        losses = [outputs[f'loss_{term}'] for term in TERMS if f'loss_{term}' in outputs]
        paused = runner.train_loop.paused
        if any(loss < self.margin for loss in losses):
            paused.add(self.critic)
        if any(loss > 1 - self.margin for loss in losses):
            paused.add(self.generator)
        if paused >= {self.critic, self.generator}:
            paused -= {self.critic, self.generator}
