"""Building parts from config, so that no config repeats a shape."""

import inspect
from typing import Any

import torch
from torch import nn

from mmvidpred.errors import UserError, choices
from mmvidpred.registry import MODELS

Shape = tuple[int, ...]


def build_part(cfg: dict, **facts: Any) -> Any:
    """Build a part, passing those of ``facts`` that its constructor names."""
    with MODELS.switch_scope_and_registry(cfg.get('_scope_') or 'mmvidpred') as registry:
        kind = registry.get(cfg['type']) if isinstance(cfg['type'], str) else cfg['type']
        if kind is None:
            valid = choices(cfg['type'], MODELS.module_dict)
            raise UserError(f"unknown type '{cfg['type']}'; {valid}")
        wanted = inspect.signature(kind).parameters
        known = {name: value for name, value in facts.items() if name in wanted}
        return registry.build(dict(cfg), default_args=known)


def build_encoder(cfg: dict, in_channels: int, size: Shape) -> tuple[nn.Module, list[Shape]]:
    """Build a backbone, and find the shapes of its features by running it once."""
    encoder = build_part(cfg, in_channels=in_channels, size=size)
    encoder.eval()
    with torch.no_grad():
        features = encoder(torch.zeros(1, in_channels, *size))
    encoder.train()
    return encoder, [tuple(feature.shape[1:]) for feature in features]
