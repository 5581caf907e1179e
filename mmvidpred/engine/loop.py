"""The one training loop."""

import warnings
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from mmengine.dist import broadcast
from mmengine.optim import OptimWrapperDict
from mmengine.runner import BaseLoop
from torch.utils.data import DataLoader

from mmvidpred.engine.distributed import unwrap
from mmvidpred.engine.hooks import FreezeHook
from mmvidpred.engine.interruption import Interruption, shield_workers
from mmvidpred.engine.schedule import Stage, plan_stages
from mmvidpred.engine.step import UpdateStep
from mmvidpred.errors import UserError
from mmvidpred.hardware import choose_dtype, use_channels_last
from mmvidpred.registry import LOOPS

LOG_HISTORY = 1000


def _received_ahead(loader: DataLoader) -> Generator[dict]:
    """Map and unmap the workers' shared memory during a step, not between two."""
    batches = iter(loader)
    if not loader.num_workers:
        yield from batches
    held: deque[dict] = deque(maxlen=2)  # so the last reference to a batch is dropped here

    def receive() -> dict:
        held.append(next(batches))
        return held[-1]

    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(receive)
        while True:
            batch, pending = pending.result(), pool.submit(receive)
            yield batch


@LOOPS.register_module()
class StagedTrainLoop(BaseLoop):
    """Runs stages of updates, and calls ``before_stage``, ``before_update`` and
    ``after_stage`` on every hook that has them.

    All that an iteration does follows from the seed and its number, which is what makes
    resuming exact.

    Args:
        order: The stages to run.
        stages: Name to ``iters`` and ``updates``, and optionally ``optim_wrapper``,
            ``param_scheduler``, ``weights``, ``monitor`` and ``restore_best``.
        updates: Name to ``parts`` and ``objectives``, and optionally ``optim_wrapper``
            and ``every``.
        weights: Of the loss terms; 1 where not given.
        max_iters: Scale all stages in proportion, to this total.
        micro_batches: Batches whose gradients each update averages.
        val_interval: Iterations between validations. Only the last stage and those with
            a ``monitor`` are validated, each also at its end.
        precision: ``auto``, ``mixed``, ``float32``, ``bfloat16`` or ``float16``.

    Attributes:
        paused: Updates that, for now, only report their terms. Hooks set this.
    """

    epoch, max_epochs = 0, 1  # mmengine's hooks ask

    def __init__(
        self,
        runner: Any,
        dataloader: Any,
        order: Sequence[str],
        stages: Mapping[str, dict],
        updates: Mapping[str, dict],
        weights: Mapping[str, float] | None = None,
        max_iters: int | None = None,
        micro_batches: int = 1,
        val_interval: int = 1000,
        precision: str = 'auto',
    ) -> None:
        self.model = model = unwrap(runner.model)
        self.stages = plan_stages(
            model,
            order,
            stages,
            updates,
            weights or {},
            runner.optim_wrapper,
            runner.param_schedulers or (),
            max_iters,
        )
        super().__init__(runner, dataloader)
        if not hasattr(self.dataloader.sampler, 'seek'):
            raise UserError("StagedTrainLoop needs sampler=dict(type='SeekableSampler')")
        self.micro_batches, self.val_interval = micro_batches, val_interval
        self.stage, self.max_iters, self._iter = self.stages[0], self.stages[-1].end, 0
        self.paused: set[str] = set()
        self.stop_training = False  # set by mmengine's EarlyStoppingHook

        self.dtype = choose_dtype(precision, model.data_preprocessor.device)
        use_channels_last(model, self.dtype)
        wanted = runner.cfg.get('compile')
        compile_cfg = (wanted if isinstance(wanted, dict) else {}) if wanted else None
        self.steps = {
            f'{stage.name}.{name}': UpdateStep(model, stage, update, self.dtype, compile_cfg)
            for stage in self.stages
            for name, update in stage.updates.items()
        }
        wrappers = {key: step.optim_wrapper for key, step in self.steps.items()}
        runner.optim_wrapper = OptimWrapperDict(**wrappers)
        runner.param_schedulers = {k: step.stage.param_scheduler for k, step in self.steps.items()}
        # True, and harmless, of the optimisers whose stage has not begun.
        warnings.filterwarnings('ignore', r'Detected call of `scheduler.step\(\)` before')
        if not any(isinstance(hook, FreezeHook) for hook in runner.hooks):
            runner.register_hook(FreezeHook())

    @property
    def iter(self) -> int:
        return self._iter

    @property
    def clips_per_iter(self) -> int:
        return (self.dataloader.batch_size or 1) * self.micro_batches * self.runner.world_size

    def run(self) -> torch.nn.Module:
        runner = self.runner
        runner.call_hook('before_train')
        runner.call_hook('before_train_epoch')
        self.dataloader.sampler.seek(self._iter * self.clips_per_iter, runner.seed)
        shield_workers(self.dataloader)
        if runner.val_loop is not None:
            shield_workers(runner.val_dataloader)
        self._batches = _received_ahead(self.dataloader)
        try:
            with Interruption() as self.interruption:
                for stage in self.stages:
                    if self._iter <= stage.end and not self.stop_training:
                        self._run_stage(stage)
        finally:
            self._batches.close()  # stops the workers
        runner.call_hook('after_train_epoch')
        runner.call_hook('after_train')
        return runner.model

    def _run_stage(self, stage: Stage) -> None:
        self.stage = stage
        self.runner.call_hook('before_stage', stage=stage)
        if self._iter > stage.begin:  # a checkpoint precedes the validation of its iteration
            self._validate_if_due()
        elif self._iter == 0 and stage.restore_best and self.runner.cfg.get('load_from'):
            self._validate_if_due()  # so that the loaded weights can turn out to be the best
        while self._iter < stage.end and not self.stop_training:
            self.run_iter([next(self._batches) for _ in range(self.micro_batches)])
            self._validate_if_due()
        self._share_buffers()
        self.runner.call_hook('after_stage', stage=stage)
        self.paused.clear()
        for name in stage.updates:
            self.steps[f'{stage.name}.{name}'].release()

    def run_iter(self, loaded: list[dict]) -> None:
        runner, stage = self.runner, self.stage
        runner.call_hook('before_train_iter', batch_idx=self._iter, data_batch=loaded[0])
        self._reseed()
        model, outputs = self.model, {}
        batches = [model.prepare(model.data_preprocessor(d, True)['data_samples']) for d in loaded]
        for name in stage.sequence:
            step = self.steps[f'{stage.name}.{name}']
            if (self._iter - stage.begin) % step.update.every == 0:
                runner.call_hook('before_update', update=step.update)
                terms = step.evaluate(batches) if name in self.paused else step.train(batches)
                outputs.update({f'loss_{term}': value for term, value in terms.items()})
        signal = self.interruption.agree()
        runner.call_hook(
            'after_train_iter', batch_idx=self._iter, data_batch=loaded[0], outputs=outputs
        )
        for history in runner.message_hub.log_scalars.values():
            history.max_length = LOG_HISTORY  # or each grows, and is copied, at every step
        self._iter += 1
        if signal:
            runner.logger.info(f'Interrupted at iteration {self._iter}; --resume continues')
            raise SystemExit(128 + signal)

    def _reseed(self) -> None:
        entropy = np.random.SeedSequence([self.runner.seed, self._iter, self.runner.rank])
        seed = int(entropy.generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if torch.cuda.is_available():
            torch.cuda.manual_seed(seed)

    def _validate_if_due(self) -> None:
        stage = self.stage
        due = self._iter % self.val_interval == 0 or self._iter == stage.end
        if due and self.runner.val_loop is not None and (stage.monitor or stage is self.stages[-1]):
            self._share_buffers()
            self.runner.val_loop.run()

    def _share_buffers(self) -> None:
        """Give all ranks the first one's norm statistics, before they come into use."""
        for buffer in self.model.buffers():
            broadcast(buffer)
