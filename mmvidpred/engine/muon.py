"""Muon (Jordan et al., 2024) for convolutional networks."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from mmvidpred.hardware import choose_dtype
from mmvidpred.registry import OPTIMIZERS

MIN_RANK = 8
ADAM_RMS = 0.2
NEWTON_STEPS = 5


def orthogonalize(matrices: Tensor) -> Tensor:
    """Push the singular values of ``N rows columns`` towards one, by Newton–Schulz."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    x = x.to(choose_dtype('auto', x.device))
    for _ in range(NEWTON_STEPS):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.to(matrices.dtype)


@OPTIMIZERS.register_module(force=True)
class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum for kernels and matrices, and AdamW for all else.

    PyTorch's own Muon takes only matrices, and no biases. Steps are scaled to AdamW's
    typical size, so one learning rate serves both.
    """

    def __init__(
        self,
        params: Iterable,
        lr: float = 2e-3,
        momentum: float = 0.9,
        betas: tuple[float, float] = (0.9, 0.99),
        weight_decay: float = 0.0,
    ) -> None:
        defaults = dict(lr=lr, momentum=momentum, betas=betas, weight_decay=weight_decay)
        super().__init__(params, defaults)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape, others = defaultdict(list), []
            for parameter in group['params']:
                if parameter.grad is None:
                    continue
                if parameter.ndim > 1 and min(parameter.shape[:2]) >= MIN_RANK:
                    by_shape[parameter.shape].append(parameter)
                else:
                    others.append(parameter)
            for parameters in by_shape.values():
                self._step_matrices(parameters, group)
            self._step_adam(others, group)

    def _step_matrices(self, parameters: list[Any], group: dict) -> None:
        directions = []
        for parameter in parameters:
            state = self.state[parameter]
            if not state:
                state['velocity'] = torch.zeros_like(parameter)
            state['velocity'].lerp_(parameter.grad, 1 - group['momentum'])
            ahead = parameter.grad.lerp(state['velocity'], group['momentum'])  # Nesterov
            directions.append(ahead.movedim(1, -1).flatten(1))  # free when channels-last
        steps = orthogonalize(torch.stack(directions))
        rate = group['lr'] * ADAM_RMS * max(steps.shape[1:]) ** 0.5
        for parameter, step in zip(parameters, steps, strict=True):
            weights = parameter.movedim(1, -1).mul_(1 - group['lr'] * group['weight_decay'])
            weights.sub_(step.reshape(weights.shape), alpha=rate)

    def _step_adam(self, parameters: list[Any], group: dict) -> None:
        states = [self.state[parameter] for parameter in parameters]
        for parameter, state in zip(parameters, states, strict=True):
            if not state:
                state.update(mean=torch.zeros_like(parameter), square=torch.zeros_like(parameter))
                state['step'] = torch.zeros(())
        adamw(
            parameters,
            [parameter.grad for parameter in parameters],
            [state['mean'] for state in states],
            [state['square'] for state in states],
            [],
            [state['step'] for state in states],
            foreach=True,
            amsgrad=False,
            beta1=group['betas'][0],
            beta2=group['betas'][1],
            lr=group['lr'],
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
