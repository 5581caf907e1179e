"""Joining and leaving a process group, on GPUs or CPUs."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist
from mmengine.dist import init_dist
from mmengine.model import is_model_wrapper
from torch import nn

from mmvidpred.errors import UserError
from mmvidpred.registry import MODEL_WRAPPERS

TIMEOUT = 1800
# Launcher -> the variables that hold a process's rank and the number of processes.
_VARIABLES = {
    'pytorch': ('RANK', 'WORLD_SIZE'),
    'slurm': ('SLURM_PROCID', 'SLURM_NTASKS'),
    'mpi': ('OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE'),
}


@MODEL_WRAPPERS.register_module()
class PassiveWrapper(nn.Module):
    """What the Runner holds in a distributed run; each update has its own DDP."""

    def __init__(self, module: Any) -> None:
        super().__init__()
        self.module = module

    def val_step(self, data: dict) -> list:
        return self.module.val_step(data)

    def test_step(self, data: dict) -> list:
        return self.module.test_step(data)

    def train_step(self, *args: Any, **kwargs: Any) -> None:
        raise UserError("mmengine's stock loops need model_wrapper_cfg=None")


def unwrap(model: nn.Module) -> Any:
    return model.module if isinstance(model, PassiveWrapper) or is_model_wrapper(model) else model


@contextmanager
def process_group(launcher: str, dist_cfg: dict, device: torch.device) -> Iterator[None]:
    """Run within a group: NCCL on GPUs, or gloo on CPUs, where mmengine's launcher fails."""
    if launcher == 'none':
        if int(os.environ.get('WORLD_SIZE', 1)) > 1:
            raise UserError('started as one of several processes; add --launcher pytorch')
        yield
        return
    if missing := [name for name in _VARIABLES[launcher] if name not in os.environ]:
        raise UserError(
            f'--launcher {launcher}, but {missing[0]} is not set; see the launch scripts'
        )
    if device.type == 'cuda':
        init_dist(launcher, **{'timeout': TIMEOUT, **dist_cfg})
    else:
        _join_on_cpu(launcher, dist_cfg)
    yield
    # Not after an error: the other ranks may never get here, and leaving is what frees them.
    dist.barrier()
    dist.destroy_process_group()


def _join_on_cpu(launcher: str, dist_cfg: dict) -> None:
    rank, size = (int(os.environ[name]) for name in _VARIABLES[launcher])
    if launcher == 'slurm' and 'MASTER_ADDR' not in os.environ:
        command = ['scontrol', 'show', 'hostname', os.environ['SLURM_NODELIST']]
        os.environ['MASTER_ADDR'] = subprocess.check_output(command, text=True).split()[0]
    os.environ.setdefault('MASTER_PORT', str(dist_cfg.get('port', 29500)))
    timeout = timedelta(seconds=dist_cfg.get('timeout', TIMEOUT))
    dist.init_process_group('gloo', rank=rank, world_size=size, timeout=timeout)
