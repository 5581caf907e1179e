"""Predicting from videos, frame folders and arrays of any size."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from mmengine.config import Config, ConfigDict
from mmengine.infer import BaseInferencer

from mmvidpred.apis.detail import InputDetail
from mmvidpred.apis.fields import FieldForecast
from mmvidpred.apis.loading import init_predictor
from mmvidpred.apis.prediction import Prediction
from mmvidpred.apis.stream import FrameStream
from mmvidpred.errors import MediaError, UserError
from mmvidpred.hardware import choose_device
from mmvidpred.io.files import protect_inputs
from mmvidpred.io.pixels import fit, to_tensor, to_uint8
from mmvidpred.io.reading import open_source
from mmvidpred.io.writing import check_output, write_frames
from mmvidpred.structures import MAX_HORIZON, check_range


def _output_paths(out: Any, inputs: int) -> list[Path]:
    if out is None:
        return []
    paths = [Path(path) for path in (out if isinstance(out, list | tuple) else [out])]
    if len(paths) != inputs:
        raise UserError(f'out names {len(paths)} files for {inputs} inputs')
    return paths


class VideoPredictionInferencer(BaseInferencer):
    """``inferencer(inputs, horizon=30)`` on a path, an array, or a list of them.

    It returns ``predictions``, for each input uint8 ``T H W C`` at that input's size, and
    ``visualization``, the files written. ``return_datasamples`` gives :class:`Prediction`
    objects instead, which enlarge frames only as they are read. A model of physical fields
    returns floats, in the input's units and layout.

    Call arguments:
        horizon: Frames to predict; by default as many as the model was trained for.
        start: The zero-based frame at which the context begins; by default it is the
            input's last frames.
        detail: False only enlarges the model's frames, and leaves them in its channels.
        out: A file or folder to write to, or one for each input.
        compare: Write the truth beside the prediction; needs ``start``.

    Args:
        model: A weight file or a shipped model's name; or, with ``weights``, a config.
    """

    preprocess_kwargs: ClassVar[set] = {'horizon', 'start', 'detail'}
    visualize_kwargs: ClassVar[set] = {'out', 'compare'}

    def __init__(
        self,
        model: str | Path | Config | None = None,
        weights: str | Path | None = None,
        device: str | None = None,
        show_progress: bool = False,
    ) -> None:
        if weights is None:
            if not isinstance(model, str | Path):
                raise UserError('give a weight file or the name of a shipped model')
            model, weights = None, model
        # The base class would look names up with mim, and unpickle the weights.
        self._config = model
        device = str(choose_device(device))
        super().__init__(ConfigDict(), str(weights), device, 'mmvidpred', show_progress)

    def __call__(
        self, inputs: Any, return_datasamples: bool = False, *args: Any, **kwargs: Any
    ) -> dict:
        if self.model.fields is None:
            return super().__call__(inputs, return_datasamples, *args, **kwargs)
        self._dispatch_kwargs(**{k: v for k, v in kwargs.items() if k != 'batch_size'})
        if kwargs.get('compare'):
            raise UserError('physical fields are compared with the truth by `mmvidpred test`')
        options = {key: kwargs.get(key) for key in ('horizon', 'start')}
        forecasts = [FieldForecast(self.model, x, **options) for x in self._inputs_to_list(inputs)]
        paths = _output_paths(kwargs.get('out'), len(forecasts))
        protect_inputs(paths, [forecast.file for forecast in forecasts])
        for path, forecast in zip(paths, forecasts, strict=False):
            forecast.write(path)
        results = [each if return_datasamples else each.whole() for each in forecasts]
        return dict(predictions=results, visualization=paths)

    def _init_model(self, cfg: Any, weights: str | None, device: str = 'cpu') -> Any:
        return init_predictor(str(weights), device, self._config)

    def _init_pipeline(self, cfg: Any) -> Any:
        return self._read

    def _init_collate(self, cfg: Any) -> Any:
        return list

    def _inputs_to_list(self, inputs: Any) -> list:
        """A folder is one clip here, not a list of inputs."""
        inputs = inputs if isinstance(inputs, list | tuple) else [inputs]
        return [x.detach().cpu().numpy() if isinstance(x, torch.Tensor) else x for x in inputs]

    def preprocess(  # type: ignore[override]
        self,
        inputs: list,
        batch_size: int = 1,
        horizon: int | None = None,
        start: int | None = None,
        detail: bool = True,
    ) -> Iterator[list[Prediction]]:
        clip = self.model.clip
        horizon = clip.horizon * clip.stride if horizon is None else horizon
        check_range('horizon', horizon, 1, MAX_HORIZON)
        if start is not None:
            check_range('start', start, 0, 2**31)
        read = (self._read(item, horizon, start, detail) for item in inputs)
        return self._get_chunk_data(read, batch_size)

    def _read(self, item: Any, horizon: int, start: int | None, detail: bool) -> Prediction:
        clip, source = self.model.clip, open_source(item)
        needed = clip.context * clip.stride
        frames = source.ending(needed) if start is None else source.frames(start)
        kept, whole = [], []
        for index, frame in enumerate(islice(frames, needed)):
            if index in (0, needed // 2, needed - 2, needed - 1):
                whole.append(frame)
            kept.append(frame if self.model.any_size else fit(frame, clip.size, clip.channels))
        if len(kept) < self.model.fewest_frames:
            where = f' from frame {start} on' if start else ''
            raise MediaError(
                f'{source.name}: too short: it has {len(kept)} frames{where}, '
                f'and the model needs {self.model.fewest_frames}'
            )
        needed = len(kept)
        first = source.length - needed if start is None else start
        for gap, where in source.gaps.items():
            if first < gap < first + needed:
                raise MediaError(
                    f'{source.name}: frames are missing {where}, within the {needed} that the '
                    'model reads; choose others with --start'
                )
        kept = [fit(each, kept[-1].shape[:2], kept[-1].shape[2]) for each in kept]
        result = Prediction(source, frame.shape, start, horizon, np.stack(kept))
        if detail and frame.shape != kept[-1].shape:
            whole = [fit(each, frame.shape[:2], frame.shape[2]) for each in whole]
            result.detail = InputDetail(whole, clip.size, clip.channels)
        return result

    @torch.no_grad()
    def forward(self, inputs: Sequence[Prediction]) -> Sequence[Prediction]:  # type: ignore[override]
        if self.model.any_size:
            for item in inputs:
                self._stream(item)
        else:
            self._predict(inputs)
        return inputs

    def _predict(self, inputs: Sequence[Prediction]) -> None:
        """A model with a stride predicts each interleaved sequence, to keep the frame rate."""
        stride, horizon = self.model.clip.stride, inputs[0].horizon
        context = to_tensor(np.stack([item.context for item in inputs]))
        phases = context.unflatten(1, (-1, stride)).transpose(1, 2).flatten(0, 1)
        device = self.model.data_preprocessor.device
        for piece in self.model.predict_in_pieces(phases.to(device), -(-horizon // stride)):
            piece = piece.unflatten(0, (-1, stride)).transpose(1, 2).flatten(1, 2)
            for item, frames in zip(inputs, piece, strict=True):
                if not frames.isfinite().all():
                    name = item.source.name
                    raise UserError(f'{name}: the model diverged; try a shorter horizon')
                item.extend(to_uint8(frames))

    def _stream(self, item: Prediction) -> None:
        """Frame by frame, so that only one is ever held in floats."""
        stream = FrameStream(self.model)
        for frame in item.context:
            stream.push(frame)
        for frame in stream.predict(item.horizon):
            item.extend(frame)

    def visualize(  # type: ignore[override]
        self, inputs: list, preds: Sequence[Prediction], out: Any = None, compare: bool = False
    ) -> list[Path]:
        paths = _output_paths(out, len(preds))
        for path in paths:
            check_output(path, sources=[file for item in preds for file in item.source.files])
        for path, item in zip(paths, preds, strict=False):
            if compare and not item.scores():
                raise UserError(
                    f'{item.source.name}: nothing to compare with; set an earlier start'
                )
            if compare and path.suffix.lower() == '.npy':
                raise UserError(f'{path}: a .npy holds only the predicted frames; compare in .mp4')
            frames = item.side_by_side(path.suffix.lower() == '.png') if compare else item.frames()
            write_frames(path, frames, item.horizon, item.source.playback)
        return paths

    def postprocess(  # type: ignore[override]
        self, preds: Sequence[Prediction], visualization: list[Path], return_datasamples: bool
    ) -> dict[str, list]:
        results = [item if return_datasamples else np.stack(list(item.frames())) for item in preds]
        return dict(predictions=results, visualization=visualization)
