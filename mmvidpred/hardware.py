"""Settings that suit the processor at hand."""

import ctypes
import platform
from collections.abc import Callable
from functools import wraps

import torch
from torch import nn

from mmvidpred.errors import UserError, check_names

PRECISIONS = ('auto', 'mixed', 'float32', 'bfloat16', 'float16')


def choose_device(name: str | torch.device | None = None) -> torch.device:
    """The named device; by default CUDA or the CPU. We have run on no other, such as MPS."""
    if name is None:
        return torch.device('cuda' if torch.cuda.is_available() else 'cpu')
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UserError(f"device '{name}' is unknown or not available; try cpu or cuda") from error


def has_native_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 runs in hardware; emulated, it is slower than float32."""
    if device.type == 'cuda':
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == 'cpu' and any(features.get(f) for f in ('avx512_bf16', 'amx_bf16'))


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Resolve a precision: ``auto`` is bfloat16 where native, ``mixed`` always 16 bits."""
    check_names('precision', [precision], PRECISIONS)
    if precision not in ('auto', 'mixed'):
        return getattr(torch, precision)
    if has_native_bfloat16(device):
        return torch.bfloat16
    if precision == 'auto':
        return torch.float32
    return torch.bfloat16 if device.type == 'cpu' else torch.float16


def autocast(dtype: torch.dtype, device: torch.device) -> torch.autocast:
    """Compute in ``dtype``, while weights stay in float32."""
    mixed = dtype != torch.float32
    return torch.autocast(device.type, dtype if mixed else None, enabled=mixed)


def use_channels_last(model: nn.Module, dtype: torch.dtype) -> None:
    """Lay out 2D kernels channels-last on CPUs, and on GPUs when in 16 bits."""
    for parameter in model.parameters():
        if parameter.ndim == 4 and (parameter.is_cpu or dtype != torch.float32):
            parameter.data = parameter.data.to(memory_format=torch.channels_last)


def uncompiled[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """``torch.compiler.disable``, without loading the compiler where nothing is compiled."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        is_traced = torch.compiler.is_compiling()
        return (torch.compiler.disable(function) if is_traced else function)(*args, **kwargs)

    return call


def reuse_freed_memory() -> None:
    """Make glibc keep large freed blocks, for the rest of this process.

    By default it returns each to the kernel, and every step then pays page faults for
    all its activations again.
    """
    if platform.libc_ver()[0] == 'glibc':
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_max, 0)
