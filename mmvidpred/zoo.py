"""Models by name: those whose metafile entry has ``Weights``."""

from pathlib import Path

import yaml

from mmvidpred import shipped_root
from mmvidpred.errors import UserError, choices


def list_models() -> dict[str, Path]:
    """The name and weight file of each shipped model."""
    root, models = shipped_root(), {}
    for metafile in yaml.safe_load((root / 'model-index.yml').read_bytes())['Import']:
        for entry in yaml.safe_load((root / metafile).read_bytes())['Models']:
            if 'Weights' in entry:
                models[entry['Name']] = root / entry['Weights']
    return models


def locate_weights(name_or_file: str | Path) -> Path:
    """Resolve a weight file, a finished run's work folder, or a shipped model's name."""
    for path in (Path(name_or_file), Path(name_or_file) / 'model.safetensors'):
        if path.is_file():
            return path
    models, name = list_models(), str(name_or_file)
    if name not in models:
        raise UserError(f'{name}: no such weight file or shipped model; {choices(name, models)}')
    return models[name]
