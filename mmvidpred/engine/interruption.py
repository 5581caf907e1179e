"""Turning SIGTERM and Ctrl-C into a checkpoint and a clean exit."""

import signal
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

import torch
from mmengine.dist import all_reduce
from torch.utils.data import DataLoader

SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Interruption:
    """While entered, notes those signals instead of dying.

    Attributes:
        agreed: The signal that all ranks are stopping for, or 0.
    """

    def __init__(self) -> None:
        self.received = self.agreed = 0
        self._previous: dict[int, Any] = {}

    def __enter__(self) -> Interruption:
        if threading.current_thread() is threading.main_thread():
            self._previous = {number: signal.signal(number, self._note) for number in SIGNALS}
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.received = number

    def agree(self) -> int:
        """Tell every rank of a signal that any has received."""
        number = torch.tensor(self.received)
        all_reduce(number, 'max')
        self.agreed = int(number)
        return self.agreed


def shield_workers(loader: DataLoader) -> None:
    """Terminals and Slurm signal every process; the workers must outlive the last step."""
    if not loader.persistent_workers:  # those are only ever ended by SIGTERM
        loader.worker_init_fn = partial(_start_worker, loader.worker_init_fn)


def _start_worker(then: Callable[[int], None] | None, worker: int) -> None:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    if then is not None:
        then(worker)
