"""Freezing and unfreezing parts."""

from typing import Any

from mmengine.hooks import Hook
from torch import nn

from mmvidpred.engine.distributed import unwrap
from mmvidpred.engine.schedule import Stage, Update
from mmvidpred.registry import HOOKS


@HOOKS.register_module()
class FreezeHook(Hook):
    """Only an update's own parts get gradients, and only its stage's parts are in train mode.

    So the weights and norm statistics of all other parts stay exactly as they are.
    """

    priority = 'HIGH'

    def before_train(self, runner: Any) -> None:
        self.model = unwrap(runner.model)
        self.trainable = {
            name: [parameter for parameter in part.parameters() if parameter.requires_grad]
            for name, part in self.model.named_children()
        }
        self.dropouts = {m: m.dropout for m in self.model.modules() if isinstance(m, nn.RNNBase)}

    def before_stage(self, runner: Any, stage: Stage) -> None:
        self.stage = stage
        self._set_modes()

    def before_update(self, runner: Any, update: Update) -> None:
        if not self.model.training:  # validation and previews leave it in eval mode
            self._set_modes()
        for name, parameters in self.trainable.items():
            for parameter in parameters:
                parameter.requires_grad_(name in update.parts)

    def after_train(self, runner: Any) -> None:
        for parameters in self.trainable.values():
            for parameter in parameters:
                parameter.requires_grad_(True)
        for layer, dropout in self.dropouts.items():
            layer.dropout = dropout

    def _set_modes(self) -> None:
        self.model.train()
        for name, part in self.model.named_children():
            part.train(name in self.stage.parts)
        # cuDNN refuses to pass gradients through a recurrent layer in eval mode.
        for layer, dropout in self.dropouts.items():
            layer.dropout = dropout if layer.training else 0.0
            layer.train()
