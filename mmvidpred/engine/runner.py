"""mmengine's Runner, with safe files and exact resuming."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from io import TextIOWrapper
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from mmengine.config import Config
from mmengine.dist import broadcast_object_list, is_main_process, master_only
from mmengine.model import convert_sync_batchnorm
from mmengine.runner import Runner

from mmvidpred.config import share_settings
from mmvidpred.datasets import ClipDataset
from mmvidpred.datasets.record import TrainingRecord, without_record
from mmvidpred.engine import checkpoints
from mmvidpred.engine.distributed import unwrap
from mmvidpred.errors import UserError
from mmvidpred.hardware import choose_device
from mmvidpred.io.files import PARTIAL, protect_inputs
from mmvidpred.io.weights import load_strictly, read_checkpoint, read_weights, save_checkpoint
from mmvidpred.models.spec import advise_clip
from mmvidpred.registry import DATASETS, MODEL_WRAPPERS, RUNNERS
from mmvidpred.zoo import locate_weights

_RUNS = count()


@RUNNERS.register_module()
class VideoRunner(Runner):
    """Changes only how files are read and written, the choice of device, and what is printed.

    The stock Runner unpickles checkpoints without limits, executes config text from them,
    skips weights that do not fit, and writes in place.

    Attributes:
        started_from: The budget and data of the weights that this run began with.
        earlier_record: The frames that those weights, or the resumed checkpoint, had trained on.
    """

    started_from: dict | None = None
    _resume: bool
    _load_from: str | None

    @classmethod
    def from_cfg(cls, cfg: Any) -> VideoRunner:
        cfg = deepcopy(cfg if isinstance(cfg, Config) else Config(cfg))
        share_settings(cfg)
        if cfg.model.get('fields') is not None and 'mean' not in cfg.model.fields:
            _fit_to_fields(cfg)
        if cfg.get('launcher', 'none') == 'none':
            cfg.model_wrapper_cfg = None
        # Runs of one name that start within a second would share a logger and a visualizer.
        name = cfg.get('experiment_name') or Path(cfg.filename or 'run').stem
        cfg.experiment_name = f'{name}_{number}' if (number := next(_RUNS)) else name
        runner = super().from_cfg(cfg)
        assert isinstance(runner, cls)
        runner.logger.handlers[0].removeFilter(_warnings_only)
        return runner

    def build_logger(self, *args: Any, **kwargs: Any) -> Any:
        """Keep the pages of environment, config and hook order to the log file."""
        # With no size to rotate at, this is a plain FileHandler, which mmengine does not offer.
        in_utf8 = dict(type='RotatingFileHandler', encoding='utf-8', errors='backslashreplace')
        logger = super().build_logger(*args, **{'file_handler_cfg': in_utf8, **kwargs})
        if isinstance(sys.stdout, TextIOWrapper):  # or a line that it cannot encode is lost
            sys.stdout.reconfigure(errors='backslashreplace')
        logger.handlers[0].addFilter(_warnings_only)
        # mmengine warns of its own use of FileClient, which no user can change.
        logger.handlers[0].addFilter(lambda record: 'will be deprecated' not in str(record.msg))
        return logger

    def wrap_model(self, model_wrapper_cfg: dict | None, model: Any) -> Any:
        """Use the config's ``device``; mmengine would take any accelerator that it finds."""
        if self.distributed and model_wrapper_cfg is None:
            return super().wrap_model(None, model)
        model = model.to(choose_device(self.cfg.get('device')))
        if not self.distributed:
            return model
        if implementation := self.cfg.get('sync_bn'):
            model = convert_sync_batchnorm(model, implementation)
        return MODEL_WRAPPERS.build(model_wrapper_cfg, default_args=dict(module=model))

    def dump_config(self) -> None:
        """Wait for :meth:`train`, so that a refused run or a test leaves the last dump."""

    def scale_lr(self, optim_wrapper: Any, auto_scale_lr: dict | None = None) -> None:
        """Count accumulated batches towards the batch size."""
        if auto_scale_lr and 'base_batch_size' in auto_scale_lr:
            base = auto_scale_lr['base_batch_size'] / getattr(self.train_loop, 'micro_batches', 1)
            auto_scale_lr = dict(auto_scale_lr, base_batch_size=base)
        super().scale_lr(optim_wrapper, auto_scale_lr)

    def train(self) -> Any:
        with self._sole_use_of_work_dir():
            self._check_work_dir()
            return super().train()

    @contextmanager
    def _sole_use_of_work_dir(self) -> Iterator[None]:
        lock = FileLock(Path(self.work_dir) / '.lock', timeout=10)
        try:
            if is_main_process():
                lock.acquire()
                for abandoned in Path(self.work_dir).glob(f'{PARTIAL}*'):
                    abandoned.unlink()
        except Timeout:
            raise UserError(f'{self.work_dir}: another run is training in this folder') from None
        try:
            yield
        finally:
            lock.release()

    def _check_work_dir(self) -> None:
        """Settle what to resume from, and never overwrite another run's results."""
        folder = Path(self.work_dir)
        found = [checkpoints.find_checkpoint(folder)]
        broadcast_object_list(found)  # before any rank can write a new one
        latest = found[0]
        if self._resume and self._load_from is None:
            self._resume, self._load_from = bool(latest), str(latest) if latest else None
            if not latest:
                self.logger.warning(f'No checkpoint in {folder}; starting from iteration 0')
        earlier = latest or next(folder.glob('model.safetensors'), None)
        source = Path(self._load_from or '').resolve()
        protect_inputs(folder.glob('best_*.pth'), [self._load_from])
        if earlier and not (self._resume and source.parent == earlier.resolve().parent):
            raise UserError(
                f'{folder}: holds an earlier run ({earlier.name}); '
                'continue it with --resume, or choose another --work-dir'
            )

    def load_or_resume(self) -> None:
        super().load_or_resume()
        if not isinstance(self._train_loop, dict | None):
            self.log_splits(self._train_loop, self._val_loop)
            written = Path(self.work_dir) / Path(self.cfg.filename or '').name
            if not (written.is_file() and written.samefile(self.cfg.filename)):
                super().dump_config()

    def log_splits(self, *loops: Any) -> None:
        """Say what each loop's data holds, and by what rule."""
        datasets = [loop.dataloader.dataset for loop in loops if loop is not None]
        summaries = [d.summarize() for d in datasets if isinstance(d, ClipDataset)]
        for summary in dict.fromkeys(summaries):
            self.logger.info(summary)

    def load_checkpoint(self, filename: str, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """Load the weights of a file, a work folder or a shipped model; all of them, or fail."""
        weights = read_weights(locate_weights(filename))
        try:
            load_strictly(unwrap(self.model), weights.tensors, filename)
        except UserError as error:
            advice = advise_clip(weights.model, self.cfg.get('model', {}))
            raise UserError(f'{error}. {advice}') from error
        self.earlier_record = TrainingRecord.stored_in(weights.training)
        self.started_from, self._has_loaded = without_record(weights.training), True
        self.logger.info(f'Loaded the weights of {filename}')

    def resume(self, filename: str, *args: Any, **kwargs: Any) -> None:
        try:
            checkpoint = read_checkpoint(filename)
        except UserError as error:
            others = checkpoints.list_checkpoints(Path(filename).parent)
            others = [path for path in others if path.name != Path(filename).name]
            advice = f'. Try --resume {others[-1]}' if others else ''
            raise UserError(f'{error}{advice}') from error
        checkpoints.restore(self, checkpoint, filename)
        self.call_hook('after_load_checkpoint', checkpoint=checkpoint)
        meta = checkpoint['meta']
        self._seed, self._has_loaded = meta['seed'], True
        self.logger.info(f'Resumed from iteration {meta["iter"]} ({filename})')

    @master_only
    def save_checkpoint(
        self,
        out_dir: str,
        filename: str,
        file_client_args: dict | None = None,
        save_optimizer: bool = True,
        save_param_scheduler: bool = True,
        meta: dict | None = None,
        by_epoch: bool = True,
        backend_args: dict | None = None,
    ) -> None:
        if '://' in str(out_dir):
            raise UserError(f'{out_dir}: checkpoints need a file system, to be written atomically')
        place = dict(epoch=self.epoch + by_epoch, iter=self.iter + (not by_epoch))
        meta = {**place, **(meta or {})}
        checkpoint = checkpoints.collect(self, meta, save_optimizer, save_param_scheduler)
        self.call_hook('before_save_checkpoint', checkpoint=checkpoint)
        save_checkpoint(Path(out_dir) / filename, checkpoint)


def _fit_to_fields(cfg: Config) -> None:
    """Give the model the size, channels and scaling of its training data."""
    with DATASETS.switch_scope_and_registry('mmvidpred') as registry:
        fields = registry.build(cfg.train_dataloader.dataset)
    cfg.model.update(size=fields.clip.size, channels=fields.clip.channels)
    cfg.model.fields.update(fields.measure_scaling())


def _warnings_only(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.WARNING
