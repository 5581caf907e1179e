"""Building parts from config, so that no config repeats a shape."""

import inspect
from math import prod
from typing import Any

import torch

from mmvidpred.errors import UserError, choices
from mmvidpred.models.parts import Encoder
from mmvidpred.registry import MODELS

MAX_PROBE = 2**22  # values

Shape = tuple[int, ...]


def build_part(cfg: dict, **shapes: Any) -> Any:
    """Build a part, passing those of ``shapes`` that its constructor names."""
    with MODELS.switch_scope_and_registry(cfg.get('_scope_') or 'mmvidpred') as registry:
        kind = registry.get(cfg['type']) if isinstance(cfg['type'], str) else cfg['type']
        if kind is None:
            valid = choices(cfg['type'], MODELS.module_dict)
            raise UserError(f"unknown type '{cfg['type']}'; {valid}")
        wanted = inspect.signature(kind).parameters
        known = {name: value for name, value in shapes.items() if name in wanted}
        return registry.build(dict(cfg), default_args=known)


def build_encoder(
    cfg: dict, in_channels: int, size: Shape, **shapes: Any
) -> tuple[Encoder, list[Shape]]:
    """Build a backbone, and find the shapes of its features by running it once."""
    encoder = build_part(cfg, in_channels=in_channels, size=size, **shapes)
    encoder.eval()
    with torch.no_grad():
        if in_channels * prod(size) <= MAX_PROBE:
            features = encoder(torch.zeros(1, in_channels, *size))
        else:  # slower to start, but it takes no memory, whatever size a file asks for
            tensors = {name: t.to('meta') for name, t in encoder.state_dict().items()}
            images = torch.zeros(1, in_channels, *size, device='meta')
            features = torch.func.functional_call(encoder, tensors, images)
    encoder.train()
    return encoder, [tuple(feature.shape[1:]) for feature in features]
