"""The plain data from which a stored model is rebuilt.

It comes from a file, so it is not trusted. mmengine would import any dotted ``type``, and
many modules load a checkpoint of their own if given a path.
"""

from typing import Any

from mmengine.registry import MODELS as ALL_MODELS
from torch import nn

from mmvidpred.config import differences, plain
from mmvidpred.errors import UserError
from mmvidpred.registry import MODELS

# These only say where initial weights come from; the file has the final ones.
SOURCES_OF_WEIGHTS = ('checkpoint', 'init_cfg', 'pretrained')


def model_spec(cfg: Any) -> Any:
    """A model config as it is stored: plain, and naming no other file."""
    if isinstance(cfg, dict):
        kept = {k: model_spec(v) for k, v in cfg.items() if k not in SOURCES_OF_WEIGHTS}
        if kept.get('_scope_') == 'mmvidpred':
            del kept['_scope_']
        if isinstance(kept.get('type'), str):
            kept['type'] = kept['type'].removeprefix('mmvidpred.')
        return kept
    return [model_spec(item) for item in cfg] if isinstance(cfg, list | tuple) else plain(cfg)


def build_stored(spec: Any, source: object) -> nn.Module:
    """Build a spec whose every ``type`` is a module that this process has registered."""
    spec = model_spec(spec)
    if not isinstance(spec, dict) or 'type' not in spec:
        raise UserError(f'{source}: does not say what model it holds; give its config too')
    _check_types(spec, 'mmvidpred', source)
    try:
        return MODELS.build(spec)
    except (TypeError, KeyError, IndexError, RuntimeError, AssertionError, UserError) as error:
        raise UserError(f'{source}: its model cannot be built: {error}') from error


def _check_types(value: Any, scope: Any, source: object) -> None:
    if isinstance(value, dict):
        scope = value.get('_scope_', scope)
        name = value.get('type')
        unknown_scope = not isinstance(scope, str) or scope not in ALL_MODELS.children
        if unknown_scope or ('type' in value and not _is_registered(name, scope)):
            raise UserError(
                f'{source}: refused: {name!r} in scope {scope!r} is not a registered module. If '
                'it is your own, import it first, or pass the config whose custom_imports does'
            )
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        _check_types(item, scope, source)


def _is_registered(name: Any, scope: str) -> bool:
    prefix, _, name = str(name).rpartition('.')
    registry = ALL_MODELS.children.get(prefix or scope)
    kind = registry and {**ALL_MODELS.module_dict, **registry.module_dict}.get(name)
    return isinstance(kind, type) and issubclass(kind, nn.Module)


def spec_for_weights(cfg: dict, stored: dict, source: object) -> dict:
    """The spec of a config that is to take stored weights, with the horizon they trained on.

    It refuses a config under which they would load but predict something else.
    """
    free = {'horizon', 'precision', *getattr(MODELS.get(cfg['type']), 'training_options', ())}
    changes = [
        f'model.{key} is {old} there and {new} here'
        for key, old, new in differences(stored, model_spec(cfg))
        if key not in free and not key.split('.')[0].endswith('_loss') and stored
    ]
    if changes:
        raise UserError(
            f'{source}: the weights do not fit this config: {min(changes, key=len)}. '
            'Training leaves the config that fits in its work folder'
        )
    return {**model_spec(cfg), **{key: stored[key] for key in stored.keys() & {'horizon'}}}
