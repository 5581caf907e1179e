"""What a run stores, and how it finds and checks it again."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from natsort import natsorted

from mmvidpred.config import differences, plain
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.engine.distributed import unwrap
from mmvidpred.errors import UserError
from mmvidpred.io.weights import Weights, load_strictly
from mmvidpred.models.spec import stored_spec

POINTER = 'last_checkpoint'


def list_checkpoints(work_dir: str | Path) -> list[Path]:
    """The periodic checkpoints in a folder, oldest first."""
    return natsorted(p for p in Path(work_dir).glob('[!.]*.pth') if not p.name.startswith('best_'))


def find_checkpoint(work_dir: str | Path) -> Path | None:
    """The checkpoint to resume from, even if the folder has moved."""
    pointer = Path(work_dir) / POINTER
    if pointer.is_file():
        recorded = Path(pointer.read_text(encoding='utf-8').strip())
        for path in (pointer.with_name(recorded.name or POINTER), recorded):
            if path.is_file() and path != pointer:
                return path
    return next(reversed(list_checkpoints(work_dir)), None)


def current_weights(runner: Any, iterations: int) -> Weights:
    """The model as it stands, with the config that rebuilds it and its training budget."""
    tensors = {k: v.detach().cpu() for k, v in unwrap(runner.model).state_dict().items()}
    if broken := [name for name, tensor in tensors.items() if not tensor.isfinite().all()]:
        raise UserError(f'{broken[0]} is not finite at iteration {iterations}; nothing was saved')
    dataset = runner.train_dataloader.dataset
    record = getattr(runner, 'earlier_record', TrainingRecord())
    record |= getattr(dataset, 'record', TrainingRecord())
    training = dict(
        iterations=iterations,
        clips_per_iteration=getattr(runner.train_loop, 'clips_per_iter', None),
        data=getattr(dataset, 'metainfo', {}).get('data', 'unnamed data'),
        **asdict(record),
        started_from=getattr(runner, 'started_from', None),
    )
    return Weights(tensors, stored_spec(runner.cfg.get('model', {})), training)


def describe_stages(loop: Any) -> dict:
    stages = getattr(loop, 'stages', ())
    return plain({'order': [s.name for s in stages], **{s.name: asdict(s) for s in stages}})


def describe_feeding(runner: Any) -> dict:
    """What decides which clips each iteration gets, besides the seed."""
    return {
        'processes': runner.world_size,
        'clips an iteration': getattr(runner.train_loop, 'clips_per_iter', None),
        'training clips': len(runner.train_dataloader.dataset),
    }


def collect(runner: Any, meta: dict, optimizer: bool, schedulers: bool) -> dict:
    """A checkpoint of tensors and plain data only."""
    weights, loop = current_weights(runner, meta['iter']), runner.train_loop
    info = runner.message_hub.runtime_info
    checkpoint: dict[str, Any] = dict(
        state_dict=weights.tensors,
        meta=dict(
            meta,
            seed=runner.seed,
            feeding=describe_feeding(runner),
            model=weights.model,
            training=weights.training,
            stages=describe_stages(loop),
            paused=sorted(getattr(loop, 'paused', ())),
            best={key: plain(value) for key, value in info.items() if key.startswith('best_')},
        ),
    )
    if optimizer:
        checkpoint['optimizer'] = runner.optim_wrapper.state_dict()
        checkpoint['scalers'] = {k: s.scaler.state_dict() for k, s in _steps(loop).items()}
    if schedulers:
        checkpoint['param_schedulers'] = [
            {key: value for key, value in scheduler.state_dict().items() if not callable(value)}
            for scheduler in _schedulers(runner)
        ]
    return checkpoint


def restore(runner: Any, checkpoint: dict, path: str | Path) -> None:
    """Put a run back where :func:`collect` found it, if its config still fits."""
    meta, loop = checkpoint['meta'], runner.train_loop
    if not {'optimizer', 'param_schedulers'} <= checkpoint.keys():
        raise UserError(f'{path}: has no optimiser state; start from it with --load-from')
    then = dict(stages=meta['stages'], model=stored_spec(meta['model']))
    now = dict(stages=describe_stages(loop), model=stored_spec(runner.cfg.get('model', {})))
    if changes := [f'{key} was {old}, now {new}' for key, old, new in differences(then, now)]:
        changes.sort(key=len)
        more = f'; and {len(changes) - 6} more' if len(changes) > 6 else ''
        raise UserError(
            f'{path}: cannot resume, as the config differs: {"; ".join(changes[:6])}{more}. '
            'Repeat the first command, or start a new run from these weights with --load-from'
        )
    load_strictly(unwrap(runner.model), checkpoint['state_dict'], path)
    loop._iter, loop._epoch, loop.paused = meta['iter'], meta['epoch'], set(meta['paused'])
    runner.optim_wrapper.load_state_dict(checkpoint['optimizer'])
    for key, step in _steps(loop).items():
        if checkpoint['scalers'][key]:
            step.scaler.load_state_dict(checkpoint['scalers'][key])
    for scheduler, state in zip(_schedulers(runner), checkpoint['param_schedulers'], strict=True):
        scheduler.load_state_dict(state)
    runner.message_hub.update_info_dict(meta['best'])
    runner.started_from = meta['training']['started_from']
    runner.earlier_record = TrainingRecord.stored_in(meta['training'])
    for key, old, new in differences(meta['feeding'], describe_feeding(runner)):
        runner.logger.warning(
            f'The checkpoint had {old} {key} and this run has {new}, '
            'so it will differ from an uninterrupted one'
        )


def _steps(loop: Any) -> dict:
    return getattr(loop, 'steps', {})


def _schedulers(runner: Any) -> list:
    schedulers = runner.param_schedulers or []
    if isinstance(schedulers, dict):
        return [scheduler for key in sorted(schedulers) for scheduler in schedulers[key]]
    return schedulers
