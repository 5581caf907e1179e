"""The entry point that ``mmengine.hub`` expects of every OpenMMLab package."""

import re
from importlib import import_module
from typing import Any

from mmengine.registry import init_default_scope as set_default_scope
from mmengine.runner.checkpoint import CheckpointLoader

from mmvidpred import shipped_root
from mmvidpred.io.weights import read_weights
from mmvidpred.zoo import list_models


def register_all_modules(init_default_scope: bool = True) -> None:
    """Fill our registries now, and optionally make ours the default scope."""
    for package in ('models', 'datasets', 'evaluation', 'visualization', 'engine'):
        import_module(f'mmvidpred.{package}')
    # The metafiles give Weights as paths within the package, which mmengine would look for in
    # the current folder, and unpickle.
    paths = [path.relative_to(shipped_root()).as_posix() for path in list_models().values()]
    CheckpointLoader.register_scheme([f'{re.escape(p)}$' for p in paths], _load_shipped, force=True)
    if init_default_scope:
        set_default_scope('mmvidpred')


def _load_shipped(filename: str, *args: Any, **kwargs: Any) -> dict:
    return dict(state_dict=read_weights(shipped_root() / filename).tensors)
