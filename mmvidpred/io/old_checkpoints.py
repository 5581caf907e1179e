"""PyTorch's format from before 1.6, in which LPIPS and OpenMMLab publish weights.

PyTorch reads it only by running whatever the file names, so we allow tensors alone.
"""

import io
import pickle
from types import SimpleNamespace
from typing import Any, BinaryIO

import torch

OLD_FORMAT = pickle.dumps(torch.serialization.MAGIC_NUMBER, protocol=2)  # how such a file begins
ALLOWED = {
    ('collections', 'OrderedDict'),
    ('torch._utils', '_rebuild_tensor_v2'),
    ('torch._utils', '_rebuild_parameter'),
}


class _TensorsOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in ALLOWED:
            raise pickle.UnpicklingError(f'{module}.{name}')
        return super().find_class(module, name)


def read_old_format(file: BinaryIO) -> Any:
    restricted = SimpleNamespace(
        __name__=__name__,
        Unpickler=_TensorsOnly,
        load=lambda stream, **options: _TensorsOnly(stream, **options).load(),
    )
    # From memory, where PyTorch does not try to unpack it as a tar archive.
    return torch.load(io.BytesIO(file.read()), 'cpu', restricted, weights_only=False)
