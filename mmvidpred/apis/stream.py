"""Predicting while frames arrive one at a time."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mmvidpred.apis.loading import init_predictor, require_video
from mmvidpred.errors import UserError
from mmvidpred.hardware import choose_device
from mmvidpred.io.pixels import check_size, to_uint8
from mmvidpred.models import BasePredictor
from mmvidpred.structures import MAX_HORIZON, check_range


class FrameStream:
    """``push`` each frame, and ``predict`` whenever it is ``ready``.

    `anyvideo` keeps what it has worked out about earlier frames, so a push costs one flow. A
    frame of another size begins a new context.

    Args:
        model: A weight file, a shipped model's name, or a loaded model.
    """

    def __init__(self, model: str | Path | BasePredictor, device: str | None = None) -> None:
        if not isinstance(model, BasePredictor):
            model = init_predictor(model, str(choose_device(device)))
        require_video(model)
        self.model = model
        self.reset()

    def reset(self) -> None:
        """Forget the frames so far."""
        self.seen = 0
        self._shape: tuple[int, ...] | None = None
        # A model with a stride follows each interleaved sequence, to keep the frame rate.
        self._memories: deque[Any] = deque([None] * self.model.clip.stride)

    @property
    def ready(self) -> bool:
        return self.seen >= self.model.fewest_frames

    @torch.inference_mode()
    def push(self, frame: np.ndarray) -> None:
        """Take the next frame: uint8 ``H W 3`` in RGB, or grey."""
        frame = as_frame(frame)
        if frame.shape != self._shape:
            self.reset()
        self._memories.append(self.model.see(self._memories.popleft(), frame))
        self._shape, self.seen = frame.shape, self.seen + 1

    @torch.inference_mode()
    def predict(self, horizon: int = 1) -> Iterator[np.ndarray]:
        """The next frames as uint8 ``H W C``; a fixed-size model's are at its own size."""
        check_range('horizon', horizon, 1, MAX_HORIZON)
        if not self.ready:
            needed = self.model.fewest_frames
            raise UserError(f'the model needs {needed} frames, and has seen {self.seen}')
        steps = -(-horizon // len(self._memories))
        futures = [
            chain.from_iterable(piece[0] for piece in self.model.predict_after(memory, steps))
            for memory in self._memories
        ]
        yield from map(to_uint8, islice(chain.from_iterable(zip(*futures, strict=True)), horizon))


def as_frame(frame: np.ndarray) -> np.ndarray:
    """Check a caller's frame, and give it three axes."""
    frame = np.asarray(frame)
    if frame.dtype != np.uint8 or frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)):
        raise UserError(f'a frame is uint8 (H, W, 3) or (H, W), not {frame.dtype} {frame.shape}')
    check_size('the frame', *frame.shape[:2])
    return np.ascontiguousarray(np.atleast_3d(frame))
