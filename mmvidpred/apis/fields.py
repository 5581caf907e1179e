"""Predicting physical fields from arrays, in their own units and layout."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from mmvidpred.datasets.field_files import FieldArray, only_array, open_fields
from mmvidpred.errors import UserError
from mmvidpred.io.writing import write_array, write_frames
from mmvidpred.models import BasePredictor
from mmvidpred.structures import MAX_HORIZON, check_range
from mmvidpred.visualization.colouring import MOST_CHANNELS, colour_mapped, value_range
from mmvidpred.visualization.drawing import grid
from mmvidpred.visualization.visualizer import ANIMATION


class FieldForecast:
    """The frames that follow each sequence of an array. They are predicted as they are read.

    Args:
        start: The first frame of the context; by default it is the last frames.
    """

    def __init__(
        self,
        model: BasePredictor,
        fields: str | Path | np.ndarray,
        horizon: int | None = None,
        start: int | None = None,
    ) -> None:
        self.model, clip = model, model.clip
        self.horizon = clip.horizon * clip.stride if horizon is None else horizon
        check_range('horizon', self.horizon, 1, MAX_HORIZON)
        if isinstance(fields, np.ndarray):
            self.file, self.array = None, FieldArray(fields, 'the array')
        else:
            self.file = Path(fields)
            self.array = only_array(open_fields(self.file), self.file)
        length, needed = self.array.shape[1], model.fewest_frames
        first = length - needed if start is None else start
        if not 0 <= first <= length - needed:
            where = '' if start is None else f' from frame {start} on'
            raise UserError(
                f'{self.array.name}: too short: it has {length} frames, '
                f'and the model needs {needed}{where}'
            )
        self.times, self.shape = range(first, first + needed), self.array.shape_for(self.horizon)

    @torch.no_grad()
    def frames(self) -> Iterator[np.ndarray]:
        """``C H W``, sequence after sequence."""
        for sequence in range(self.array.shape[0]):
            context = torch.from_numpy(self.array.read(sequence, self.times))
            try:
                yield from islice(self._after(context), self.horizon)
            except UserError as error:
                raise UserError(f'{self.array.name}: {error}') from error

    def _after(self, context: torch.Tensor) -> Iterator[np.ndarray]:
        """A model with a stride predicts each interleaved sequence, to keep the frame rate."""
        stride = self.model.clip.stride
        phases = context.unflatten(0, (-1, stride)).transpose(0, 1)
        phases = phases.to(self.model.data_preprocessor.device)
        unknown = phases.isnan().all(dim=1, keepdim=True)
        for piece in self.model.predict_in_pieces(phases, -(-self.horizon // stride)):
            if not (piece.isfinite() | unknown).all():
                raise UserError('the model diverged; try a shorter horizon')
            yield from piece.transpose(0, 1).flatten(0, 1).cpu().numpy()

    def whole(self) -> np.ndarray:
        return np.stack(list(self.frames())).reshape(self.shape)

    def write(self, path: Path) -> None:
        """The values to ``.npy``; or the first sequence as pictures, in any other format."""
        if path.suffix.lower() == '.npy':
            write_array(path, self.frames(), self.shape, self.array.dtype)
            return
        shown = self.array.read(0, self.times).swapaxes(0, 1)[:MOST_CHANNELS]
        limits = list(enumerate(map(value_range, shown)))
        pictures = (
            grid([[colour_mapped(frame[None, channel], *ends)[0]] for channel, ends in limits])
            for frame in islice(self.frames(), self.horizon)
        )
        write_frames(path, pictures, self.horizon, ANIMATION)
