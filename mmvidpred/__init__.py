"""Video prediction for OpenMMLab."""

from pathlib import Path

from mmengine.config.utils import MODULE2PACKAGE

from mmvidpred.errors import UserError, choices

__version__ = '0.2.0'

# Lets other projects write ``_base_ = 'mmvidpred::msnet/msnet_kth.py'``.
MODULE2PACKAGE['mmvidpred'] = 'mmvidpred'


def shipped_root() -> Path:
    """The folder with ``configs`` and ``model-index.yml``, in a wheel or a checkout."""
    package = Path(__file__).parent
    return package / '.mim' if (package / '.mim').is_dir() else package.parent


def config_path(name: str) -> str:
    """Locate a shipped config, given as ``msnet_kth`` or ``msnet/msnet_kth.py``."""
    root = shipped_root() / 'configs'
    if (root / name).is_file():
        return str(root / name)
    shipped = {path.stem: path for path in root.glob('[!_]*/*.py')}
    if name.removesuffix('.py') not in shipped:
        raise UserError(f'{name}: no such file or shipped config; {choices(name, shipped)}')
    return str(shipped[name.removesuffix('.py')])
