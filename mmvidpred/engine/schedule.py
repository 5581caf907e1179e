"""The plan of a training run, checked against the model before anything runs.

An *update* steps some parts of the model on some of its objectives. A *stage* repeats an
ordered list of updates.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from mmengine.config import Config
from torch import nn

from mmvidpred.config import plain
from mmvidpred.errors import UserError, check_names, choices

UPDATE_KEYS = ('parts', 'objectives', 'optim_wrapper', 'every')
STAGE_KEYS = (
    'iters',
    'updates',
    'optim_wrapper',
    'param_scheduler',
    'weights',
    'monitor',
    'restore_best',
)


@dataclass
class Update:
    """One update as a stage runs it. It is skipped except on each ``every``-th iteration."""

    name: str
    parts: list[str]
    objectives: list[str]
    optim_wrapper: dict
    every: int


@dataclass
class Stage:
    """Iterations ``begin`` to ``end``. Its ``sequence`` names updates, maybe repeatedly."""

    name: str
    begin: int
    end: int
    updates: dict[str, Update]
    sequence: list[str]
    weights: dict[str, float]
    param_scheduler: list[dict]
    monitor: str | None
    restore_best: bool

    @property
    def parts(self) -> set[str]:
        return {part for update in self.updates.values() for part in update.parts}


def trainable_parts(model: nn.Module) -> list[str]:
    """The children with parameters to train, which leaves out a frozen flow network."""
    children = model.named_children()
    return [name for name, part in children if any(p.requires_grad for p in part.parameters())]


def share_out(total: int, lengths: Sequence[int]) -> list[int]:
    """Scale lengths in proportion so that they add up to ``total``, each at least one."""
    exact = [length * total / sum(lengths) for length in lengths]
    shares = [max(1, int(share)) for share in exact]
    while sum(shares) < total:
        shares[max(range(len(shares)), key=lambda i: exact[i] - shares[i])] += 1
    while sum(shares) > max(total, len(shares)):
        shares[shares.index(max(shares))] -= 1
    return shares


def plan_stages(
    model: Any,
    order: Sequence[str],
    stages: Mapping[str, dict],
    updates: Mapping[str, dict],
    weights: Mapping[str, float],
    optim_wrapper: dict,
    param_scheduler: Sequence[dict],
    max_iters: int | None,
) -> list[Stage]:
    """Resolve the config of ``StagedTrainLoop``, rejecting every name that means nothing."""
    check_names('stage', order, stages)
    if not order or len(set(order)) < len(order):
        raise UserError(f'train_cfg.order must name each stage to run once, not {list(order)}')
    stages, updates = _with_default_updates(model, stages, updates, last=order[-1])
    for name, cfg in updates.items():
        _check_keys('update', name, updates, UPDATE_KEYS)
        check_names('part', cfg['parts'], trainable_parts(model) + model.switched_off)
        check_names('objective', cfg['objectives'], model.objectives)
    for name, cfg in stages.items():
        _check_keys('stage', name, stages, STAGE_KEYS)
        check_names('update', cfg['updates'], updates)
        check_names('loss term', {**weights, **cfg.get('weights', {})}, model.loss_terms)

    lengths = [stages[name]['iters'] for name in order]
    if min(lengths) < 1 or (max_iters is not None and max_iters < 1):
        raise UserError('a stage needs at least one iteration; to skip it, leave it out of order')
    planned: list[Stage] = []
    for name, length in zip(order, share_out(max_iters or sum(lengths), lengths), strict=True):
        cfg, begin = stages[name], planned[-1].end if planned else 0
        own = {}
        for update_name in cfg['updates']:
            update = updates[update_name]
            parts = [part for part in update['parts'] if part not in model.switched_off]
            optim = _merge(optim_wrapper, cfg.get('optim_wrapper'), update.get('optim_wrapper'))
            if parts:
                objectives, every = list(update['objectives']), update.get('every', 1)
                own[update_name] = Update(update_name, parts, objectives, optim, every)
        if not own:
            raise UserError(f"stage '{name}' has no part to train")
        schedulers = cfg.get('param_scheduler', param_scheduler)
        planned.append(
            Stage(
                name,
                begin,
                begin + length,
                own,
                sequence=[update for update in cfg['updates'] if update in own],
                weights={**weights, **cfg.get('weights', {})},
                param_scheduler=_place(schedulers, cfg['iters'], begin, length),
                monitor=cfg.get('monitor'),
                restore_best=cfg.get('restore_best', False),
            )
        )
    return planned


def _with_default_updates(
    model: Any, stages: Mapping[str, dict], updates: Mapping[str, dict], last: str
) -> tuple[Mapping[str, dict], Mapping[str, dict]]:
    trained = {part for update in updates.values() for part in update.get('parts', ())}
    added = {n: u for n, u in model.default_updates.items() if trained.isdisjoint(u['parts'])}
    if not added:
        return stages, updates
    longer = dict(stages[last], updates=[*stages[last].get('updates', ()), *added])
    return {**stages, last: longer}, {**updates, **added}


def _check_keys(kind: str, name: str, group: Mapping[str, dict], valid: Sequence[str]) -> None:
    """The first two keys are required; an override under a mistyped name lacks them."""
    check_names(f"setting of {kind} '{name}':", group[name], valid)
    if missing := [key for key in valid[:2] if key not in group[name]]:
        whole = [other for other, own in group.items() if all(k in own for k in valid[:2])]
        raise UserError(f"{kind} '{name}' lacks {' and '.join(missing)}; {choices(name, whole)}")


def _merge(*layers: dict | None) -> dict:
    """Later settings override earlier ones, as between config files."""
    merged: dict = {}
    for layer in layers:
        merged = Config._merge_a_into_b(deepcopy(layer or {}), merged)
    if merged.get('accumulative_counts', 1) != 1:
        raise UserError('set train_cfg.micro_batches in place of accumulative_counts')
    if merged.get('type') == 'AmpOptimWrapper':  # what other projects' --amp asks for
        raise UserError("set train_cfg.precision='mixed' in place of AmpOptimWrapper")
    return plain(merged)


def _place(schedulers: Sequence[dict], written: int, begin: int, length: int) -> list[dict]:
    """Move schedulers, written in a stage's own iterations, to where the stage runs."""
    placed, scale = [], length / written
    for scheduler in plain([schedulers] if isinstance(schedulers, dict) else schedulers):
        first = round(scheduler.get('begin', 0) * scale)
        last = min(length, round(scheduler.get('end', written) * scale))
        for key in scheduler.keys() & {'T_max', 'step_size', 'total_steps'}:
            scheduler[key] = max(1, round(scheduler[key] * scale))
        if 'milestones' in scheduler:
            scheduler['milestones'] = [round(step * scale) for step in scheduler['milestones']]
        if last - first > 1:  # a warm-up of one step would lower the rate for good
            placed.append(dict(scheduler, by_epoch=False, begin=begin + first, end=begin + last))
    return placed
