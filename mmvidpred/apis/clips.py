"""Handing a config's clips to other people's code."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from mmengine.config import Config
from tqdm import tqdm

from mmvidpred.config import SPLITS, choose_split, holds_every_split, share_settings
from mmvidpred.datasets import ClipDataset
from mmvidpred.errors import UserError
from mmvidpred.io.files import atomic_path, protect_inputs, require_space
from mmvidpred.io.writing import stream_array
from mmvidpred.registry import DATASETS

KEYS = dict(context='inputs', future='gt_future')


def _dataset(cfg: Config, split: str) -> ClipDataset:
    cfg = deepcopy(cfg)
    share_settings(cfg)
    choose_split(cfg, split)
    with DATASETS.switch_scope_and_registry('mmvidpred') as registry:
        return registry.build(cfg.test_dataloader.dataset)


def write_clips(cfg: Config, path: Path, split: str = 'test') -> dict[str, tuple[int, ...]]:
    """Write ``context`` and ``future``, ``N T C H W``, in the order that a test scores them.

    Returns their shapes.
    """
    if path.suffix.lower() != '.npz':
        raise UserError(f'{path}: the name must end in .npz')
    is_joined = split == 'all' and not holds_every_split(cfg.test_dataloader.dataset)
    datasets = [_dataset(cfg, each) for each in (SPLITS if is_joined else [split])]
    protect_inputs([path], [file for dataset in datasets for file in dataset.files])
    count = sum(map(len, datasets))
    first = {name: datasets[0][0][key].numpy() for name, key in KEYS.items()}
    require_space(path.parent, count * sum(each.nbytes for each in first.values()), path.name)

    def clips(name: str) -> Iterator[np.ndarray]:
        items = (dataset[index] for dataset in datasets for index in range(len(dataset)))
        for item in tqdm(items, name, count, unit='clip', disable=None):
            if item[KEYS[name]].shape != first[name].shape:
                raise UserError(f'{path}: not written: the clips differ in size; set clip.size')
            yield item[KEYS[name]].numpy()

    shapes = {name: (count, *clip.shape) for name, clip in first.items()}
    with atomic_path(path) as scratch, ZipFile(scratch, 'w') as archive:
        for name, shape in shapes.items():
            with archive.open(f'{name}.npy', 'w', force_zip64=True) as file:
                stream_array(file, clips(name), shape, first[name].dtype)
    return shapes
