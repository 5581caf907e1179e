"""Weight files and checkpoints. Nothing in them is ever run."""

import io
import json
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from mmvidpred.errors import UserError
from mmvidpred.io.files import write_bytes
from mmvidpred.io.old_checkpoints import OLD_FORMAT, read_old_format
from mmvidpred.migration import migrate_model

WEIGHTS_VERSION = 2
CHECKPOINT_VERSION = 2


@dataclass
class Weights:
    """A model's tensors, the config that rebuilds it, and what it was trained on."""

    tensors: dict[str, Tensor]
    model: dict[str, Any]
    training: dict[str, Any]


def save_weights(path: str | Path, weights: Weights) -> None:
    """Write a safetensors file; equal weights give equal bytes."""
    header = dict(format_version=WEIGHTS_VERSION, model=weights.model, training=weights.training)
    tensors = {name: tensor.cpu().contiguous() for name, tensor in weights.tensors.items()}
    metadata = {'mmvidpred': json.dumps(header, sort_keys=True)}
    write_bytes(path, safetensors.torch.save(tensors, metadata))


def read_weights(path: str | Path) -> Weights:
    """Read a ``.safetensors`` weight file, or the weights within a checkpoint."""
    if Path(path).suffix.lower() != '.safetensors':
        checkpoint = read_checkpoint(path)
        meta = checkpoint['meta']
        return Weights(checkpoint['state_dict'], meta['model'], meta['training'])
    _require_file(path)
    try:
        with safe_open(path, 'pt') as file:
            header = json.loads((file.metadata() or {}).get('mmvidpred', '{}'))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, ValueError) as error:
        raise UserError(f'{path}: truncated or not a weight file ({error})') from error
    _open_header(path, header, WEIGHTS_VERSION)
    return Weights(tensors, header['model'], header['training'])


def save_checkpoint(path: str | Path, checkpoint: dict[str, Any]) -> None:
    checkpoint['meta']['format_version'] = CHECKPOINT_VERSION
    buffer = io.BytesIO()  # torch.save hides a full disk behind an assertion of its own
    torch.save(checkpoint, buffer)
    write_bytes(path, buffer.getbuffer())


def read_checkpoint(path: str | Path) -> dict[str, Any]:
    checkpoint = read_tensors(path)
    _open_header(path, checkpoint.get('meta'), CHECKPOINT_VERSION)
    return checkpoint


def read_tensors(path: str | Path) -> dict[str, Any]:
    """Read a ``torch.save`` dictionary that holds only tensors and plain data."""
    _require_file(path)
    with open(path, 'rb') as file:
        try:
            is_old = file.peek(len(OLD_FORMAT)).startswith(OLD_FORMAT)
            content = (
                read_old_format(file) if is_old else torch.load(file, 'cpu', weights_only=True)
            )
        except pickle.UnpicklingError as error:
            raise UserError(
                f'{path}: refused: it is damaged or holds more than tensors and plain data'
            ) from error
        except Exception as error:  # damage surfaces as almost any type
            raise UserError(f'{path}: truncated or not a checkpoint') from error
    if not isinstance(content, dict):
        raise UserError(f'{path}: not a checkpoint')
    return content


def load_strictly(module: nn.Module, tensors: Mapping[str, Tensor], source: str | Path) -> None:
    """Load every tensor, or none and say what does not fit."""
    own = module.state_dict()
    shared = [name for name in own if name in tensors]
    faults = {
        'missing': [name for name in own if name not in tensors],
        'unexpected': [name for name in tensors if name not in own],
        'of another shape': [name for name in shared if own[name].shape != tensors[name].shape],
        'not finite': [name for name in shared if not tensors[name].isfinite().all()],
    }
    found = [f'{len(names)} {fault} ({names[0]}, …)' for fault, names in faults.items() if names]
    if found:
        raise UserError(f'{source}: the weights do not fit this model: {", ".join(found)}')
    module.load_state_dict(tensors)


def _require_file(path: str | Path) -> None:
    if not Path(path).is_file():
        raise UserError(f'{path}: no such weight file or checkpoint')


def _open_header(path: str | Path, header: Any, newest: int) -> None:
    """Check it, and bring its model up to the newest format."""
    version = header.get('format_version') if isinstance(header, dict) else None
    if isinstance(version, int) and version > newest:
        raise UserError(f'{path}: format version {version} needs a newer mmvidpred')
    if not isinstance(version, int) or not {'model', 'training'} <= header.keys():
        raise UserError(f'{path}: not written by mmvidpred (it has no format version or model)')
    header['model'] = migrate_model(header['model'], from_format_1=version == 1)
