"""Dividing videos into splits, such that no frame is in two."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mmvidpred.config import SPLITS
from mmvidpred.datasets.own_splits import OwnSplits
from mmvidpred.structures import ClipSpec

HELD_OUT = 0.1  # for validation, and as much again for the test
MIN_VIDEOS = 10

Links = Mapping[str, set[str]]  # each video, and those that it shares frames with


@dataclass
class Plan:
    """Each split's frames of each video, the rule behind them, and why videos are left out."""

    rule: str
    frames: dict[str, dict[str, range]] = field(default_factory=lambda: defaultdict(dict))
    left_out: dict[str, str] = field(default_factory=dict)


def split_by_name(groups: Sequence[Sequence[str]], held_out: Collection[str] = SPLITS) -> list[str]:
    """Each group's split follows from the hashes of its names; one for training decides it.

    A split that this leaves empty borrows a group. Adding names can end such a loan, but
    never moves a training video into a held-out split.
    """
    shares = [max(map(_share, names)) for names in groups]
    splits = ['test' if s < HELD_OUT else 'val' if s < 2 * HELD_OUT else 'train' for s in shares]
    splits = [split if split in held_out else 'train' for split in splits]
    ranked = sorted(range(len(groups)), key=shares.__getitem__)
    for split in ('test', 'val', 'train'):
        if splits and split not in splits and split in {*held_out, 'train'}:
            largest = max(SPLITS, key=splits.count)
            splits[next(i for i in ranked if splits[i] == largest)] = split
    return splits


def _share(name: str) -> float:
    digest = hashlib.sha256(name.casefold().encode(errors='surrogateescape')).digest()
    return int.from_bytes(digest[:4]) / 2**32


def split_in_time(
    frames: int, length: int, gap: int, held_out: Sequence[str] = SPLITS[1:]
) -> dict[str, range]:
    """Give each held-out split at least one clip from the end, if training keeps one too."""
    held = max(length, int(frames * HELD_OUT))
    edge = frames - len(held_out) * (held + gap)
    if edge < length:
        return dict(train=range(frames), **dict.fromkeys(held_out, range(0)))
    starts = {split: edge + gap + i * (held + gap) for i, split in enumerate(held_out)}
    return dict(train=range(edge), **{s: range(at, at + held) for s, at in starts.items()})


def group_linked(names: Iterable[str], links: Links) -> list[list[str]]:
    """Sets of videos that share frames, directly or through others."""
    groups, remaining = [], dict.fromkeys(names)
    while remaining:
        group = [next(iter(remaining))]
        del remaining[group[0]]
        for name in group:
            for other in sorted(links[name] & remaining.keys()):
                del remaining[other]
                group.append(other)
        groups.append(group)
    return groups


def plan_splits(
    lengths: dict[str, int], links: Links, own: OwnSplits | None, clip: ClipSpec, split_by: str
) -> Plan:
    """Follow the user's own splits, and take those that they lack out of the training videos."""
    if own is None:
        return _hold_out(lengths, links, SPLITS[1:], clip, split_by)
    named = {*own.splits.values(), *own.missing.values()}
    splits, left_out = {}, {}
    for name in lengths:
        if name in own.splits or 'train' not in named:
            splits[name] = own.splits.get(name, 'train')
        else:
            left_out[name] = f'in none of {own.rule}'
    for name in sorted(splits, key=lambda name: SPLITS.index(splits[name])):
        earlier = SPLITS[: SPLITS.index(splits[name])]
        if repeated := sorted(other for other in links[name] if splits.get(other) in earlier):
            left_out[name] = f'repeats frames of {repeated[0]}, a {splits[repeated[0]]} video'
            del splits[name]

    lacking = [split for split in SPLITS[1:] if split not in named]
    training = {name: lengths[name] for name in splits if splits[name] == 'train'}
    plan = _hold_out(training, links, lacking, clip, split_by) if lacking else Plan('')
    plan.rule = own.rule + (f', with {lacking[0]} from train, {plan.rule}' if lacking else '')
    plan.left_out.update(left_out)
    for name, split in splits.items():
        if split != 'train' or not lacking:
            plan.frames[split][name] = range(lengths[name])
    return plan


def _hold_out(
    lengths: dict[str, int], links: Links, held_out: Sequence[str], clip: ClipSpec, split_by: str
) -> Plan:
    groups = group_linked(lengths, links)
    in_time = {n: split_in_time(lengths[n], clip.length, clip.context, held_out) for n in lengths}
    if split_by == 'auto':
        can_cut = any(parts[held_out[0]] for parts in in_time.values())
        split_by = 'time' if len(groups) < MIN_VIDEOS and can_cut else 'video'
    plan = Plan(f'split by {split_by}')
    if split_by == 'video':
        for group, split in zip(groups, split_by_name(groups, held_out), strict=True):
            plan.frames[split].update({name: range(lengths[name]) for name in group})
        return plan
    # One video's end may be another's beginning, so only the longest of such is cut in time.
    for name in sorted(lengths, key=lambda name: -lengths[name]):
        if kept := sorted(links[name] & plan.frames['train'].keys()):
            plan.left_out[name] = f'repeats frames of {kept[0]}'
            continue
        for split, frames in in_time[name].items():
            plan.frames[split][name] = frames
    return plan
