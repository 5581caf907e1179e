"""Clips of physical fields: radar, weather, simulations, microscopy."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from natsort import natsorted

from mmvidpred.config import SPLITS
from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.field_files import FieldArray, only_array, open_fields
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.datasets.splits import HELD_OUT, split_in_time
from mmvidpred.errors import UserError, check_names, counted
from mmvidpred.io.array_source import ARRAY_SUFFIXES
from mmvidpred.io.weights import read_weights
from mmvidpred.registry import DATASETS

SPLIT_NAMES = {**{split: split for split in SPLITS}, 'valid': 'val', 'validation': 'val'}
CROP_TRIES = 8


class Stretch(NamedTuple):
    """Some frames of one of an array's sequences."""

    array: FieldArray
    sequence: int
    times: range


def _find_arrays(root: Path) -> tuple[list[Path], dict[str | None, list[FieldArray]]]:
    """The files, and their arrays by the split that a folder, file or key names, if any."""
    if not root.exists():
        raise UserError(f'{root}: no such file or folder')
    found: dict[str | None, list[FieldArray]] = defaultdict(list)
    files = [root]
    if root.is_dir():
        folders = [root, *(p for p in root.iterdir() if p.name.lower() in SPLIT_NAMES)]
        listed = (path for folder in folders for path in folder.glob('[!.]*'))
        files = natsorted(path for path in listed if path.suffix.lower() in ARRAY_SUFFIXES)
    for path in files:
        arrays = open_fields(path)
        if len(arrays) > 1 and all(key.lower() in SPLIT_NAMES for key in arrays):
            for key, array in arrays.items():
                found[SPLIT_NAMES[key.lower()]].append(array)
        else:
            place = path.relative_to(root).parts[0] if root.is_dir() else ''
            found[SPLIT_NAMES.get(Path(place).stem.lower())].append(only_array(arrays, path))
    if not found:
        raise UserError(f'{root}: has no .npy or .npz file')
    if None in found and len(found) > 1:
        raise UserError(f'{found[None][0].name}: lies beside named splits, but is in none of them')
    return files, found


def _hold_out(
    stretches: list[Stretch], splits: list[str], length: int, gap: int
) -> tuple[dict[str, list[Stretch]], str]:
    """The last tenths go to ``splits``. Neighbours are often alike, so nothing is shuffled."""
    if len(stretches) > len(splits):
        held = max(1, int(len(stretches) * HELD_OUT))
        edge = len(stretches) - held * len(splits)
        later = {split: stretches[edge + i * held :][:held] for i, split in enumerate(splits)}
        return dict(train=stretches[:edge], **later), 'split by sequence'
    parts = defaultdict(list)
    for stretch in stretches:
        for split, times in split_in_time(len(stretch.times), length, gap, splits).items():
            parts[split].append(stretch._replace(times=times))
    return parts, 'split by time'


@DATASETS.register_module()
class FieldArrays(ClipDataset):
    """Floats in any unit and of any size, with NaN for no data. The data sets size and channels.

    Args:
        data_root: A ``.npy`` or ``.npz`` file, or a folder of them.
        split: ``train``, ``val``, ``test`` or ``all``.
        crop: Training draws random windows of at most this side from larger frames.
        trained_on: A weight file. The frames that it trained on are left out.
    """

    is_field = True

    def __init__(
        self,
        data_root: str,
        split: str,
        context: int,
        horizon: int,
        stride: int = 1,
        crop: int | None = None,
        trained_on: str | None = None,
        **clip_args: Any,
    ) -> None:
        check_names('split', [split], (*SPLITS, 'all'))
        self.root, self.split, self.crop = Path(data_root), split, crop
        files, found = _find_arrays(self.root)
        first, *others = (array for arrays in found.values() for array in arrays)
        for other in others:
            if other.shape[2:] != first.shape[2:]:
                raise UserError(
                    f'{other.name}: has C H W {other.shape[2:]}; {first.name} has {first.shape[2:]}'
                )
        channels, *size = first.shape[2:]
        clip_args |= dict(size=size, channels=channels)
        super().__init__(context, horizon, stride=stride, **clip_args)
        self.files, self.span = files, (self.clip.length - 1) * stride + 1
        self.dtype = np.result_type(first.dtype, *(other.dtype for other in others))
        self.stretches, self.rule = self._divide(found)
        self.notes = [
            f'{array.name} is left out: it has {array.shape[1]} frames, and a clip {self.span}'
            for array in (first, *others)
            if array.shape[1] < self.span
        ]
        if trained_on:
            self._leave_out_trained(trained_on)
        # Held-out clips predict each frame once.
        self.step = 1 if split == 'train' else horizon * stride
        self.ends = np.cumsum([0, *(len(self._starts(each)) for each in self.stretches)])
        if not self.count_clips():
            raise UserError(
                f'{self.root}: no {split} clips of {self.span} frames ({self.rule}), reading '
                f'{first.name} as N T C H W {first.shape}. Add data, or lower clip.context or '
                'clip.horizon'
            )

    def _divide(self, found: dict[str | None, list[FieldArray]]) -> tuple[list[Stretch], str]:
        parts = {
            split or 'train': [
                Stretch(array, sequence, range(array.shape[1]))
                for array in arrays
                for sequence in range(array.shape[0])
                if array.shape[1] >= self.span
            ]
            for split, arrays in found.items()
        }
        if self.split == 'all':
            return [each for split in SPLITS for each in parts.get(split, ())], 'every sequence'
        rule = 'its own splits'
        if lacking := [split for split in SPLITS[1:] if split not in parts]:
            gap = self.clip.context * self.clip.stride
            held, how = _hold_out(parts.get('train', []), lacking, self.span, gap)
            parts, rule = parts | held, how if None in found else f'{rule}, and train {how}'
        return parts.get(self.split, []), rule

    def _leave_out_trained(self, weights: str) -> None:
        used = TrainingRecord.stored_in(read_weights(weights).training).frames_used
        before = self.stretches
        self.stretches = [
            Stretch(array, n, range(max(times.start, used.get(array.digest(n), 0)), times.stop))
            for array, n, times in before
        ]
        if self.stretches != before:
            self.rule += ', without the frames that the model trained on'

    def _starts(self, stretch: Stretch) -> range:
        return range(stretch.times.start, stretch.times.stop - self.span + 1, self.step)

    def count_clips(self) -> int:
        return int(self.ends[-1])

    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        which = int(self.ends.searchsorted(index, 'right')) - 1
        array, sequence, _ = stretch = self.stretches[which]
        start = self._starts(stretch)[index - self.ends[which]]
        times, rng = range(start, start + self.span, self.clip.stride), np.random.default_rng(seed)
        side = self.crop if self.crop and seed is not None else max(self.clip.size)
        for _ in range(CROP_TRIES):  # for a window in which something is known, and changes
            corner = [rng.integers(max(0, whole - side) + 1) for whole in self.clip.size]
            frames = array.read(sequence, times, *(slice(at, at + side) for at in corner))
            if side >= max(self.clip.size) or (np.abs(frames[-1] - frames[0]) > 0).any():
                break
        frames = np.moveaxis(frames.astype(self.dtype, copy=False), 1, 3)
        return dict(frames=frames, video_id=which, labels={})

    def measure_scaling(self) -> dict[str, list[float]]:
        """Each channel's ``mean`` and ``std``, from one pass over the split."""
        count, mean, squares = np.zeros((3, self.clip.channels))
        for array, sequence, times in self.stretches:
            for frames in array.chunks(sequence, times):
                values = frames.swapaxes(0, 1).reshape(len(count), -1).astype(float)
                new = (~np.isnan(values)).sum(axis=1)
                own = np.nansum(values, axis=1) / new.clip(1)
                # Chan's update, which stays exact where the mean dwarfs the spread.
                share = new / (count + new).clip(1)
                squares += np.nansum((values - own[:, None]) ** 2, axis=1)
                squares += (own - mean) ** 2 * count * share
                count, mean = count + new, mean + (own - mean) * share
        if not count.all():
            raise UserError(f'{self.root}: channel {count.argmin()} has no training data, only NaN')
        std = np.sqrt(squares / count)
        is_constant = std <= 1e-13 * np.abs(mean)
        return dict(mean=mean.tolist(), std=np.where(is_constant, 1, std).tolist())

    @cached_property
    def record(self) -> TrainingRecord:
        return TrainingRecord({array.digest(n): times.stop for array, n, times in self.stretches})

    def summarize(self) -> str:
        (height, width), channels = self.clip.size, counted(self.clip.channels, 'channel')
        return '\n'.join([f'{super().summarize()}; {channels} of {width}×{height}', *self.notes])

    def describe(self) -> dict[str, Any]:
        data = f'the fields {self.root.resolve().name}'
        return dict(data=data, split=self.split, rule=self.rule, complete=True, notes=self.notes)
