"""Loading configs, and comparing them as plain data."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mmengine.config import Config

from mmvidpred import config_path
from mmvidpred.errors import UserError, check_names
from mmvidpred.migration import migrate_model

SPLITS = ('train', 'val', 'test')  # generated clips are seeded by their place here
CLIP_KEYS = ('context', 'horizon', 'size', 'channels', 'stride')


def load_config(
    config: str | Path, options: Mapping[str, Any] | None = None, data_root: str | None = None
) -> Config:
    """Read a config file or shipped name, apply dotted ``options`` and point it at data."""
    cfg = Config.fromfile(config if Path(config).is_file() else config_path(str(config)))
    cfg.merge_from_dict(dict(options or {}))
    if data_root is not None:
        for dataset in datasets_of(cfg).values():
            dataset['data_root'] = data_root
    share_settings(cfg)
    return cfg


def datasets_of(cfg: Config) -> dict[str, dict]:
    """The dataset config of each split that has one."""
    loaders = {split: cfg.get(f'{split}_dataloader') for split in SPLITS}
    return {split: loader['dataset'] for split, loader in loaders.items() if loader}


def share_settings(cfg: Config) -> None:
    """Hand the settings that are made in one place to all who need them.

    The top-level ``clip`` goes to the model and every dataset. ``model.flow`` goes to
    the training and validation sets, which are read repeatedly and so cache it.
    """
    clip = cfg.get('clip', {})
    check_names('clip setting', clip, CLIP_KEYS)
    cfg.model = {**migrate_model(cfg.model), **clip}
    for split, dataset in datasets_of(cfg).items():
        dataset.update(clip)
        if split != 'test' and cfg.model.get('flow'):
            dataset['flow'] = cfg.model.flow
            if cfg.get('device'):
                dataset['device'] = cfg.device


def guard_test_set(cfg: Config, weights: str | Path) -> None:
    """Keep the frames that these weights trained on out of a test on the user's own data."""
    if holds_every_split(dataset := datasets_of(cfg).get('test', {})):
        dataset['trained_on'] = str(weights)


def is_video_folder(dataset: Mapping[str, Any]) -> bool:
    return str(dataset.get('type')).endswith('VideoFolder')


def holds_every_split(dataset: Mapping[str, Any]) -> bool:
    """Whether it divides the user's own data, and so can also give all of it."""
    return str(dataset.get('type')).endswith(('VideoFolder', 'FieldArrays'))


def choose_split(cfg: Config, split: str) -> None:
    """Make the test read another split's clips, without augmentation or cached flow."""
    if split == 'all':
        cfg.test_dataloader.dataset.split = split
    elif split != 'test':
        check_names('split', [split], datasets_of(cfg))
        own = datasets_of(cfg)[split].items()
        cfg.test_dataloader.dataset = {k: v for k, v in own if k not in ('pipeline', 'flow')}


def plain(value: Any) -> Any:
    """Copy a config into JSON's types."""

    def refuse(item: object) -> None:
        raise UserError(f'{item!r} cannot be stored; configs name their types as strings')

    return json.loads(json.dumps(value, default=refuse, sort_keys=True))


def differences(old: Any, new: Any, path: str = '') -> Iterator[tuple[str, Any, Any]]:
    """Yield the dotted path and both values wherever two plain configs differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted({*old, *new}):
            yield from differences(old.get(key), new.get(key), f'{path}.{key}'.lstrip('.'))
    elif old != new:
        yield path, old, new
