"""What the inferencer makes of one input."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from tempfile import SpooledTemporaryFile

import numpy as np

from mmvidpred.apis.detail import InputDetail
from mmvidpred.errors import MediaError
from mmvidpred.evaluation.scores import SCORES, score_frames
from mmvidpred.io.pixels import fit, to_tensor
from mmvidpred.io.sources import Source
from mmvidpred.visualization.drawing import captioned, grid

IN_MEMORY = 2**23  # bytes of predicted frames; more go to a temporary file


@dataclass
class Prediction:
    """One input's frames. They are kept at the model's size, and enlarged as they are read.

    Attributes:
        shape: Height, width and channels of the input's frames.
        start: The index of the first context frame, or None for the input's last frames.
        context: uint8 ``T H W C`` at the model's size.
        detail: What the frames get back of the input, if anything.
    """

    source: Source
    shape: tuple[int, int, int]
    start: int | None
    horizon: int
    context: np.ndarray
    detail: InputDetail | None = None
    _store: SpooledTemporaryFile = field(default_factory=lambda: SpooledTemporaryFile(IN_MEMORY))  # noqa: SIM115

    def __del__(self) -> None:
        self._store.close()

    def extend(self, frames: np.ndarray) -> None:
        self._store.write(frames.tobytes())

    def _read(self, step: int) -> np.ndarray:
        self._store.seek(step * self.context[0].size)
        data = bytearray(self._store.read(self.context[0].size))
        return np.frombuffer(data, np.uint8).reshape(self.context.shape[1:])

    @property
    def fps(self) -> Fraction:
        return self.source.playback.fps

    @property
    def predicted(self) -> np.ndarray:
        """All predicted frames, as uint8 ``T H W C`` at the model's size."""
        return np.stack([self._read(step) for step in range(self.horizon)])

    def frames(self) -> Iterator[np.ndarray]:
        """The predicted frames at the input's size, one by one."""
        for step in range(self.horizon):
            if self.detail:
                yield self.detail.restore(self._read(step), step + 1)
            else:
                yield fit(self._read(step), self.shape[:2], self.context.shape[3])

    def _last_seen_and_truth(self) -> Iterator[np.ndarray]:
        """The input's own frames, as far as they go on without a gap."""
        if self.start is not None:
            last = self.start + len(self.context) - 1
            count = min([1 + self.horizon, *(gap - last for gap in self.source.gaps if gap > last)])
            channels = max(self.shape[2], 1 if self.detail else self.context.shape[3])
            with suppress(MediaError):
                for frame in islice(self.source.frames(last), count):
                    yield fit(frame, self.shape[:2], channels)

    def scores(self) -> dict[str, dict[str, list[float]]]:
        """Per-frame scores of :meth:`frames`, and of copying the last frame, against the input."""
        return self._scores

    @cached_property
    def _scores(self) -> dict[str, dict[str, list[float]]]:
        own, rows = self._last_seen_and_truth(), []
        last = next(own, None)
        for truth, frame in zip(own, self.frames(), strict=False):
            assert last is not None
            candidates = np.stack([fit(frame, truth.shape[:2], truth.shape[2]), last])
            rows.append(
                score_frames(
                    to_tensor(candidates).numpy(), to_tensor(np.stack([truth] * 2)).numpy()
                )
            )
        tables = np.transpose(rows).tolist() if rows else []  # candidates, SCORES, frames
        return {
            name: dict(zip(SCORES, table, strict=True))
            for name, table in zip(('model', 'copy_last'), tables, strict=False)
        }

    def side_by_side(self, vertical: bool = False) -> Iterator[np.ndarray]:
        """The input's own future frames beside the predicted ones, with their scores."""
        scores, truths = self.scores()['model'], islice(self._last_seen_and_truth(), 1, None)
        for step, frame in enumerate(self.frames()):
            predicted, label = fit(frame, self.shape[:2], 3), f'predicted +{step + 1}'
            if step < len(scores['psnr']):
                truth = captioned(fit(next(truths), self.shape[:2], 3), f'truth +{step + 1}')
                label = f'{scores["psnr"][step]:.1f} dB, SSIM {scores["ssim"][step]:.2f}'
            else:
                truth = captioned(np.zeros_like(predicted), 'input ended')
            pair = [truth, captioned(predicted, label)]
            yield grid([[image] for image in pair] if vertical else [pair])
