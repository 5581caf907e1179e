"""The plain data from which a stored model is rebuilt.

It comes from a file, so it is not trusted. mmengine would import any dotted ``type``, and
many modules load a checkpoint of their own if given a path.
"""

import inspect
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from mmengine.registry import MODELS as ALL_MODELS
from torch import Tensor, nn

from mmvidpred.config import CLIP_KEYS, differences, plain
from mmvidpred.errors import UserError
from mmvidpred.models.building import build_part
from mmvidpred.registry import MODELS

# These only say where initial weights come from; the file has the final ones.
SOURCES_OF_WEIGHTS = ('checkpoint', 'init_cfg', 'pretrained')
GIVEN_BY_THE_MODEL = ('in_channels', 'size', 'channels', 'codes')
MAX_NUMBER = 2**20  # no width or depth is larger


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


def resolved(cfg: Any, stored: Any = None) -> Any:
    """A model config with every argument spelled out, so that no default can alter it.

    Args:
        stored: An earlier run's spec. What ``cfg`` leaves unset is then taken from that.
    """
    if not isinstance(cfg, dict):
        return cfg
    name = str(cfg.get('type')).removeprefix('mmvidpred.')
    same_type = isinstance(stored, dict) and stored.get('type') == name
    earlier = {k: v for k, v in stored.items() if k not in CLIP_KEYS} if same_type else {}
    merged = {**_defaults(cfg), **earlier, **cfg}
    return {key: resolved(value, earlier.get(key)) for key, value in merged.items()}


def _defaults(cfg: dict) -> dict[str, Any]:
    """Of a module in our registry, and of the base classes that it hands its other arguments to."""
    name = str(cfg.get('type')).removeprefix('mmvidpred.')
    kind = MODELS.module_dict.get(name) if cfg.get('_scope_') in (None, 'mmvidpred') else None
    defaults: dict[str, Any] = {}
    for base in getattr(kind, '__mro__', ()):
        if '__init__' in vars(base):
            arguments = inspect.signature(base.__init__).parameters.values()
            defaults = {a.name: a.default for a in arguments} | defaults
            if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
                break
    plain_types = (bool, int, float, str, tuple, list, dict, type(None))
    kept = {k: v for k, v in defaults.items() if isinstance(v, plain_types)}
    return {k: v for k, v in kept.items() if k not in (*SOURCES_OF_WEIGHTS, *GIVEN_BY_THE_MODEL)}


def stored_spec(cfg: Any) -> Any:
    """What a weight file holds of a model config."""
    return model_spec(resolved(cfg))


def build_stored(spec: Any, tensors: Mapping[str, Tensor], source: object) -> nn.Module:
    """Build a spec whose every ``type`` is a module that this process has registered."""
    spec = model_spec(spec)
    if not isinstance(spec, dict) or 'type' not in spec:
        raise UserError(f'{source}: does not say what model it holds; give its config too')
    _check_types(spec, 'mmvidpred', source)
    try:
        with _at_most(tensors):
            return build_part(spec)
    except (TypeError, KeyError, IndexError, RuntimeError, AssertionError, UserError) as error:
        raise UserError(f'{source}: its model cannot be built: {error}') from error


@contextmanager
def _at_most(tensors: Mapping[str, Tensor]) -> Iterator[None]:
    """Stop building a model that outgrows its stored tensors.

    A layer registers each parameter before it fills it, and so before it takes any memory.
    The allowance is twice the stored size, as some layers replace what they first register.
    """
    thread, left = threading.get_ident(), 2 * sum(t.numel() for t in tensors.values()) + 2**16

    def count(module: nn.Module, name: str, tensor: Tensor | None) -> None:
        nonlocal left
        if tensor is not None and threading.get_ident() == thread:
            left -= tensor.numel()
            if left < 0:
                raise UserError('the weights do not fit, as it is far larger than they are')

    hooks = nn.modules.module
    with (
        hooks.register_module_parameter_registration_hook(count),
        hooks.register_module_buffer_registration_hook(count),
    ):
        yield


def _check_types(value: Any, scope: Any, source: object) -> None:
    if isinstance(value, int) and value > MAX_NUMBER:
        raise UserError(f'{source}: refused: its model has a setting of {value}')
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


def _changes(stored: dict, spec: dict, free: Collection[str]) -> list[str]:
    return [
        f'model.{key} is {old} there and {new} here'
        for key, old, new in differences(stored, spec)
        if key not in free and not key.split('.')[0].endswith('_loss')
    ]


def advise_clip(stored: dict, spec: dict, free: Collection[str] = ('horizon',)) -> str:
    """Say which ``clip`` settings would make a config fit stored weights."""
    stored, spec = stored_spec(stored), stored_spec(spec)
    keys = [k for k in CLIP_KEYS if k not in free and k in stored and stored[k] != spec.get(k)]
    settings = ' '.join(f'clip.{key}={stored[key]}'.replace(' ', '') for key in keys)
    advice = [f'They need --cfg-options {settings}'] if keys else []
    if not keys or _changes(stored, spec, {*free, *CLIP_KEYS}):
        advice.append('They are of another model: use the config that trained them')
    return '. '.join(advice)


def spec_for_weights(cfg: dict, stored: dict, source: object) -> dict:
    """The spec of a config that is to take stored weights, with the horizon they trained on.

    It refuses a config under which they would load but predict something else.
    """
    free = {'horizon', 'precision', *getattr(MODELS.get(cfg['type']), 'training_options', ())}
    spec, stored = model_spec(resolved(cfg, stored)), stored_spec(stored)
    if spec.get('fields') is not None and stored.get('fields'):  # these came from the data
        spec |= {key: stored[key] for key in ('fields', 'size', 'channels')}
    if stored and (changes := _changes(stored, spec, free)):
        raise UserError(
            f'{source}: the weights do not fit this config: {min(changes, key=len)}. '
            f'{advise_clip(stored, spec, free)}'
        )
    return {**spec, **{key: stored[key] for key in stored.keys() & {'horizon'}}}
