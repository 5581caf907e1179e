"""Running one update: forward, backward and the optimiser's step."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from mmengine.dist import all_reduce, is_distributed
from mmengine.optim import build_optim_wrapper
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from mmvidpred.engine.schedule import Stage, Update
from mmvidpred.errors import UserError
from mmvidpred.hardware import autocast
from mmvidpred.structures import Batch


class Objectives(nn.Module):
    """A module whose children are one update's parts, and whose output is its losses.

    One ``DistributedDataParallel`` around the whole model would fix its parameters for
    good. One around each of these sees exactly what its update trains.
    """

    def __init__(self, model: nn.Module, update: Update) -> None:
        super().__init__()
        for name in update.parts:
            self.add_module(name, model.get_submodule(name))
        self.functions = [getattr(model, f'loss_{name}') for name in update.objectives]

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return {name: term for function in self.functions for name, term in function(batch).items()}


class UpdateStep:
    """One update of one stage, with its own optimiser and float16 loss scale."""

    def __init__(
        self, model: Any, stage: Stage, update: Update, dtype: torch.dtype, compile_cfg: dict | None
    ) -> None:
        self.stage, self.update, self.dtype = stage, update, dtype
        self.device = model.data_preprocessor.device
        self.objectives = Objectives(model, update)
        if compile_cfg is not None:
            functions = self.objectives.functions
            self.objectives.functions = [torch.compile(f, **compile_cfg) for f in functions]
        self.parameters = {n: p for n, p in self.objectives.named_parameters() if p.requires_grad}
        self.optim_wrapper = build_optim_wrapper(self.objectives, update.optim_wrapper)
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=dtype == torch.float16)
        self.parallel: DistributedDataParallel | None = None

    def release(self) -> None:
        """Free what only a running stage needs."""
        self.parallel = None
        self.optim_wrapper.optimizer.state.clear()

    def evaluate(self, batches: Sequence[Batch]) -> dict[str, float]:
        """The terms, averaged over batches and ranks, without training."""
        with torch.no_grad(), autocast(self.dtype, self.device):
            return self._average([self.objectives(batch) for batch in batches])

    def train(self, batches: Sequence[Batch]) -> dict[str, float]:
        """Step once on the mean gradient over batches and ranks, and return the terms."""
        if is_distributed() and self.parallel is None:
            # Looking for unused parameters also stops DDP from regrouping its buckets after
            # the first step, which would make a resumed run add in another order.
            self.parallel = DistributedDataParallel(
                self.objectives, forward_sync_buffers=False, find_unused_parameters=True
            )
        results = []
        for batch in batches:
            wait = self.parallel.no_sync if self.parallel and batch is not batches[-1] else None
            with (wait or nullcontext)():
                with autocast(self.dtype, self.device):
                    terms = (self.parallel or self.objectives)(batch)
                weighted = [self.stage.weights.get(n, 1.0) * term for n, term in terms.items()]
                loss = torch.stack(weighted).sum()
                if loss.requires_grad:
                    self.scaler.scale(loss / len(batches)).backward()
            results.append(terms)
        averages = self._average(results)
        self._step(averages)
        return averages

    def _average(self, results: Sequence[Mapping[str, Tensor]]) -> dict[str, float]:
        rows = [torch.stack([term.detach().float() for term in r.values()]) for r in results]
        means = torch.stack(rows).mean(dim=0)
        all_reduce(means, 'mean')  # so that every rank stops, or pauses, together
        averages = dict(zip(results[0], means.tolist(), strict=True))
        for name, value in averages.items():
            if not math.isfinite(value):
                raise self._fault(f"the loss term '{name}' is {value}")
        return averages

    def _step(self, terms: Mapping[str, float]) -> None:
        if unreached := [name for name, p in self.parameters.items() if p.grad is None]:
            raise self._fault(f'its objectives give no gradient to {unreached[0]}')
        self.scaler.unscale_(self.optim_wrapper.optimizer)
        gradients = [p.grad for p in self.parameters.values() if p.grad is not None]
        if nn.utils.get_total_norm(gradients).isfinite():
            self.optim_wrapper.step()
        elif not self.scaler.is_enabled():  # in float16 an overflow only lowers the scale
            raise self._fault(f'the gradient of {", ".join(terms)} is not finite')
        self.scaler.update()
        self.optim_wrapper.zero_grad()

    def _fault(self, cause: str) -> UserError:
        return UserError(
            f"stage '{self.stage.name}', update '{self.update.name}': {cause}. "
            'Training stopped before this reached the weights or a checkpoint'
        )
