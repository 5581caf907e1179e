"""Training and testing from a config."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from mmengine.config import Config
from mmengine.evaluator import DumpResults

from mmvidpred.config import share_settings
from mmvidpred.engine.checkpoints import find_checkpoint
from mmvidpred.engine.distributed import process_group, unwrap
from mmvidpred.errors import UserError
from mmvidpred.evaluation.cost import count_cost
from mmvidpred.hardware import choose_dtype, reuse_freed_memory, use_channels_last
from mmvidpred.io.weights import read_weights
from mmvidpred.models import BasePredictor
from mmvidpred.models.spec import model_spec, spec_for_weights
from mmvidpred.registry import RUNNERS
from mmvidpred.zoo import locate_weights


@contextmanager
def _launched(cfg: Config) -> Iterator[Any]:
    reuse_freed_memory()
    cfg.setdefault('runner_type', 'VideoRunner')
    with process_group(cfg.get('launcher', 'none'), cfg.get('env_cfg', {}).get('dist_cfg', {})):
        yield RUNNERS.build(cfg)


def train(cfg: Config, resume: bool | str = False) -> Path:
    """Train, and return the weight file.

    Args:
        resume: A checkpoint, or True for the work folder's latest. Where there is none
            yet, True starts the run, so a queued job can always pass it.
    """
    cfg = deepcopy(cfg)
    if isinstance(resume, str):
        cfg.resume, cfg.load_from = True, resume
    elif resume and (not cfg.get('load_from') or find_checkpoint(cfg.work_dir)):
        cfg.resume, cfg.load_from = True, None
    with _launched(cfg) as runner:
        runner.train()
    return Path(cfg.work_dir) / 'model.safetensors'


def test(cfg: Config, weights: str | Path | None = None, dump: str | None = None) -> dict:
    """Score on the test split, write ``metrics.json``, and return the mean scores."""
    cfg = deepcopy(cfg)
    share_settings(cfg)
    cfg.clip = {}  # from here on, the clips may be longer than the model's own
    weights = weights or cfg.get('load_from')
    about: dict[str, Any] = dict(model=cfg.model.type, training=None)
    if weights:
        weights = locate_weights(weights)
        stored = read_weights(weights)
        cfg.model = spec_for_weights(cfg.model, stored.model, weights)
        about['training'] = {k: v for k, v in stored.training.items() if k != 'frames_used'}
        if cfg.test_dataloader.dataset.type.endswith('VideoFolder'):
            cfg.test_dataloader.dataset.setdefault('trained_on', stored.training.get('frames_used'))
    # With no flow checkpoint left in it: the weight file holds that network too.
    cfg.model = model_spec(cfg.model)
    cfg.resume, cfg.load_from = False, weights and str(weights)
    with _launched(cfg) as runner:
        model = unwrap(runner.model)
        if not weights and next(model.parameters(), None) is not None:
            raise UserError(
                f'{cfg.model.type} is a learned model, so testing it needs weights, '
                f'such as {Path(cfg.work_dir) / "model.safetensors"}'
            )
        dtype = choose_dtype(model.precision, model.data_preprocessor.device)
        use_channels_last(model, dtype)
        about['precision'] = str(dtype).removeprefix('torch.')
        runner.load_or_resume()
        if isinstance(model, BasePredictor):
            horizon = getattr(runner.test_dataloader.dataset, 'metainfo', {}).get(
                'horizon', model.clip.horizon
            )
            about['cost'] = count_cost(model, horizon)
        metrics = runner.test_evaluator.metrics
        metrics[0].out_file, metrics[0].about = str(Path(cfg.work_dir) / 'metrics.json'), about
        if dump:
            metrics.append(DumpResults(dump))
        return runner.test()
