"""Training and testing from a config."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from mmengine.config import Config

from mmvidpred.apis.outside import OutsidePredictions
from mmvidpred.config import choose_split, guard_test_set, is_video_folder, share_settings
from mmvidpred.datasets.record import without_record
from mmvidpred.engine.checkpoints import find_checkpoint
from mmvidpred.engine.distributed import process_group, unwrap
from mmvidpred.errors import UserError
from mmvidpred.evaluation.cost import count_cost
from mmvidpred.evaluation.dump import choose_dump
from mmvidpred.hardware import choose_device, choose_dtype, reuse_freed_memory, use_channels_last
from mmvidpred.io.files import protect_inputs
from mmvidpred.io.weights import read_weights
from mmvidpred.migration import migrate_model
from mmvidpred.models import BasePredictor
from mmvidpred.models.spec import model_spec, resolved, spec_for_weights
from mmvidpred.registry import RUNNERS
from mmvidpred.zoo import locate_weights


@contextmanager
def _launched(cfg: Config) -> Iterator[Any]:
    reuse_freed_memory()
    cfg.setdefault('runner_type', 'VideoRunner')
    launcher, device = cfg.get('launcher', 'none'), choose_device(cfg.get('device'))
    if launcher == 'none' and device.type == 'cuda' and device.index is not None:
        torch.cuda.set_device(device)  # which the loop seeds
    with process_group(launcher, cfg.get('env_cfg', {}).get('dist_cfg', {}), device):
        yield RUNNERS.build(cfg)


def train(cfg: Config, resume: bool | str = False) -> Path:
    """Train, and return the weight file.

    Args:
        resume: A checkpoint, or True for the work folder's latest. Where there is none
            yet, True starts the run, so a queued job can always pass it.
    """
    cfg = deepcopy(cfg)
    if fields := cfg.model.get('fields'):  # an earlier run's config has its own data's scaling
        cfg.model.fields = {k: v for k, v in fields.items() if k not in ('mean', 'std')}
    if isinstance(resume, str):
        cfg.resume, cfg.load_from = True, resume
    elif resume and (not cfg.get('load_from') or find_checkpoint(cfg.work_dir)):
        cfg.resume, cfg.load_from = True, None
    if cfg.get('resume') and (checkpoint := cfg.get('load_from') or find_checkpoint(cfg.work_dir)):
        with suppress(UserError):  # the runner reports it, with the checkpoint to try instead
            cfg.model = resolved(migrate_model(cfg.model), read_weights(checkpoint).model)
    with _launched(cfg) as runner:
        runner.train()
    return Path(cfg.work_dir) / 'model.safetensors'


def test(
    cfg: Config,
    weights: str | Path | None = None,
    dump: str | None = None,
    split: str | None = None,
) -> dict:
    """Score the test clips, write ``metrics.json``, and return the mean scores.

    Args:
        dump: A ``.npy`` file for the predictions, or a ``.pkl`` file for the whole samples.
        split: ``test``, ``val``, ``train`` or ``all``. By default a video folder that the model
            never trained on, and that has no splits of its own, is tested whole.
    """
    cfg = _for_test(cfg, split)
    dataset = cfg.test_dataloader.dataset
    if not split and is_video_folder(dataset) and dataset.split == 'test':
        dataset.split = 'unseen'
    weights = weights or cfg.get('load_from')
    about: dict[str, Any] = dict(model=cfg.model.type, training=None)
    if weights:
        weights = locate_weights(weights)
        stored = read_weights(weights)
        cfg.model = spec_for_weights(cfg.model, stored.model, weights)
        about['training'] = without_record(stored.training)
        guard_test_set(cfg, weights)
    # With no flow checkpoint left in it: the weight file holds that network too.
    cfg.model = model_spec(cfg.model)
    cfg.load_from = weights and str(weights)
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
            clip = getattr(runner.test_dataloader.dataset, 'clip', model.clip)
            about['cost'] = count_cost(model, clip)
        return _score(runner, about, weights, dump)


def test_predictions(
    cfg: Config, predictions: str | Path, dump: str | None = None, split: str | None = None
) -> dict:
    """:func:`test`, for a ``.npy`` file of predictions of the clips that ``write_clips`` gives."""
    cfg, path = _for_test(cfg, split), Path(predictions)
    if (own := Path(cfg.work_dir) / 'model.safetensors').exists():
        raise UserError(f"{own}: these scores would pass for that model's; give another --work-dir")
    cfg.model, cfg.load_from = (
        dict(type='CopyLast', context=2, horizon=1, size=16, channels=1),
        None,
    )
    with _launched(cfg) as runner:  # the config's own model is neither needed nor built
        runner.model = OutsidePredictions(path, runner.test_dataloader.dataset)
        return _score(runner, dict(model=path.name, training=None), path, dump)


def _for_test(cfg: Config, split: str | None) -> Config:
    cfg = deepcopy(cfg)
    share_settings(cfg)
    choose_split(cfg, split or 'test')
    cfg.clip, cfg.resume = {}, False  # from here on, the clips may be longer than the model's own
    return cfg


def _score(runner: Any, about: dict, source: str | Path | None, dump: str | None) -> dict:
    runner.log_splits(runner.test_loop)
    shown = (runner.cfg.get('default_hooks', {}).get('preview') or {}).get('out_dir')
    outputs = [Path(shown) / name for name in ('test.png', 'test.gif')] if shown else []
    inputs = source, *getattr(runner.test_dataloader.dataset, 'files', ())
    protect_inputs([*outputs, *filter(None, [dump])], inputs)
    metrics = runner.test_evaluator.metrics
    metrics[0].out_file, metrics[0].about = str(Path(runner.work_dir) / 'metrics.json'), about
    if not dump:
        return runner.test()
    with closing(choose_dump(dump)) as dumper:
        metrics.append(dumper)
        return runner.test()
