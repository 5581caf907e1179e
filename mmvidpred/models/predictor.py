"""What all predictors of frames share."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite
from typing import Any, ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.hardware import autocast, choose_dtype
from mmvidpred.io.pixels import fit, to_tensor
from mmvidpred.models.base import BaseVideoModel, Losses
from mmvidpred.models.parts import Compositor
from mmvidpred.models.tracked_layers import TrackedLayers
from mmvidpred.structures import MAX_HORIZON, Batch, Observed, VideoSample, check_range, take

OVERSHOOT = 0.25  # beyond 0–1, as bicubic resizing leaves at sharp edges
DECODE_PIXELS = 2**19
ROLLOUT_PIXELS = 2**18  # a CPU gains nothing from larger batches, which only take memory
COMPOSED_FRAMES, COMPOSED_STREAM = 4, 15  # of each clip in training; their random numbers

PATH_LSTM, PATH_LOSS = dict(type='PathLSTM'), dict(type='PathLoss')
COMPOSITOR = dict(type='LayerCompositor')


class BasePredictor(BaseVideoModel):
    """A video predictor. A method adds its objectives and ``extrapolate``.

    To predict any horizon in flat memory, it writes ``extrapolate_in_pieces`` instead.

    Args:
        tracker: Gives it tracked layers. The next three count only with one.
        path_lstm: Forecasts the layers' paths.
        path_loss: Compares a forecast path with the tracked one.
        compositor: Slides the layers over the method's frames, unless it ``draws_layers``.

    Attributes:
        any_size: It takes frames of any size, grey or colour, and any context of two or more.
        convolutional: No weight depends on the size, so it takes physical fields of any.
    """

    draws_layers: ClassVar[bool] = False
    any_size: ClassVar[bool] = False
    convolutional: ClassVar[bool] = False

    def __init__(
        self,
        *clip: Any,
        tracker: dict | None = None,
        path_lstm: dict | None = PATH_LSTM,
        path_loss: dict | None = PATH_LOSS,
        compositor: dict | None = COMPOSITOR,
        **clip_args: Any,
    ) -> None:
        super().__init__(*clip, **clip_args)
        if tracker and not (path_lstm and path_loss and (compositor or self.draws_layers)):
            raise UserError('model.tracker needs model.path_lstm, path_loss and compositor')
        if tracker and self.fields:
            raise UserError('tracked layers are for video; set model.tracker=None')
        self.tracker = self.optional_part('tracker', tracker)
        self.path_lstm = self.optional_part('path_lstm', tracker and path_lstm)
        self.path_loss = self.optional_part('path_loss', tracker and path_loss)
        self.tracked_layers: TrackedLayers | None = None
        if tracker:
            self.tracked_layers = TrackedLayers(self.tracker, self.path_lstm, self.path_loss)
        self.compositor: Compositor | None = self.optional_part(
            'compositor',
            compositor if tracker and not self.draws_layers else None,
            channels=self.clip.channels,
            size=self.clip.size,
            layers=self.tracked_layers.count if self.tracked_layers else 0,
        )

    def extrapolate(self, context: Tensor, horizon: int, **known: Tensor) -> Tensor:
        """The method itself: :meth:`rollout` without the checks and the clamp."""
        return torch.cat(list(self.extrapolate_in_pieces(context, horizon, **known)), dim=1)

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        """The frames of :meth:`extrapolate`, a few at a time."""
        raise NotImplementedError(f'{type(self).__name__} needs an extrapolate method')

    def rollout(self, context: Tensor, horizon: int, **known: Tensor) -> Tensor:
        """Predict ``B horizon C H W`` in 0–1 from ``B T C H W`` in 0–1.

        Frames before the model's context length are ignored. Physical fields are in their units.

        Args:
            known: What the method would otherwise compute from the context: SEE-Net's ``flow``.
        """
        context = self._checked(context, horizon, known)
        whole = not context.is_cpu or torch.compiler.is_exporting()
        if whole or len(context) <= (step := max(1, ROLLOUT_PIXELS // context[0, 0, 0].numel())):
            return torch.cat(list(self._pieces(context, horizon, known)), dim=1)
        groups = (slice(start, start + step) for start in range(0, len(context), step))
        return torch.cat(
            [self.rollout(context[g], horizon, **{k: known[k][g] for k in known}) for g in groups]
        )

    def predict(self, context: Tensor, horizon: int, **known: Tensor) -> Tensor:
        """:meth:`rollout` at the model's ``precision``."""
        with self._at_precision(context.device):
            return self.rollout(context, horizon, **known)

    def predict_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        """The frames of :meth:`predict`, a few at a time."""
        yield from self._each_at_precision(
            self._pieces(self._checked(context, horizon, {}), horizon, {}), context.device
        )

    @property
    def fewest_frames(self) -> int:
        """Of a video, that a prediction needs; those that the stride skips count too."""
        return (2 if self.any_size else self.clip.context) * self.clip.stride

    def see(self, memory: Any, frame: np.ndarray) -> Any:
        """What a stream keeps after one more uint8 ``H W C`` frame. It begins with None."""
        fitted = to_tensor(fit(frame, self.clip.size, self.clip.channels))
        return [*(memory or ()), fitted.to(self.data_preprocessor.device)][-self.clip.context :]

    def predict_after(self, memory: Any, horizon: int) -> Iterator[Tensor]:
        """:meth:`predict_in_pieces`, from what :meth:`see` returned."""
        return self.predict_in_pieces(torch.stack(memory)[None], horizon)

    def _each_at_precision(
        self, pieces: Iterator[Tensor], device: torch.device
    ) -> Iterator[Tensor]:
        while True:
            with self._at_precision(device):  # which must not last while the caller runs
                piece = next(pieces, None)
            if piece is None:
                return
            yield piece

    def piece_length(self, batch: Tensor) -> int:
        """How many frames of each of a batch's clips to work on at once."""
        clips = 1 if torch.compiler.is_exporting() else len(batch)  # ONNX takes any batch
        return max(1, DECODE_PIXELS // (clips * self.clip.size[0] * self.clip.size[1]))

    def _at_precision(self, device: torch.device) -> torch.autocast:
        return autocast(choose_dtype(self.precision, device), device)

    def _pieces(self, context: Tensor, horizon: int, known: dict[str, Tensor]) -> Iterator[Tensor]:
        fields = self.fields
        frames = fields.encode(context, context.shape[1]) if fields else context
        for piece in self._drawn(frames, horizon, known):
            yield fields.decode(piece, context) if fields else piece.float().clamp(0, 1)

    def _drawn(self, context: Tensor, horizon: int, known: dict[str, Tensor]) -> Iterator[Tensor]:
        if type(self).extrapolate is BasePredictor.extrapolate:
            pieces = self.extrapolate_in_pieces(context, horizon, **known)
        else:
            pieces = iter([self.extrapolate(context, horizon, **known)])
        if self.compositor is not None:
            pieces = self._composed(self.compositor, pieces, self.observe(context), horizon)
        return pieces

    def _composed(
        self, compositor: Compositor, pieces: Iterator[Tensor], seen: Observed, horizon: int
    ) -> Iterator[Tensor]:
        paths, done = self.forecast_paths(seen, horizon), 0
        assert paths is not None
        for frames in pieces:
            first, done = done, done + frames.shape[1]
            yield compositor(frames, seen, paths[:, first:done])

    def _checked(self, context: Tensor, horizon: int, known: dict[str, Tensor]) -> Tensor:
        clip = self.clip
        check_range('horizon', horizon, 1, MAX_HORIZON)
        if self.any_size:
            fits = context.ndim == 5 and context.shape[1] >= 2 and context.shape[2] in (1, 3)
            shape = '2 or more, 1 or 3, H, W'
        elif self.fields and self.convolutional:
            fits = context.ndim == 5 and context.shape[2] == clip.channels
            fits = fits and context.shape[1] >= clip.context
            shape = f'{clip.context}, {clip.channels}, H, W'
        else:
            size: tuple[int, ...] = context.shape[3:]
            size = self.fields.padded(size) if self.fields and len(size) == 2 else size
            fits = (*context.shape[2:3], *size) == (clip.channels, *clip.size)
            fits = fits and context.shape[1] >= clip.context
            height, width = (self.fields or clip).size
            shape = f'{clip.context}, {clip.channels}, {height}, {width}'
        if not (fits and context.is_floating_point()):
            raise UserError(
                f'this model takes floats of shape (B, {shape}), '
                f'not {context.dtype} {tuple(context.shape)}'
            )
        context = context[:, -clip.context :]
        if not (self.fields and context.dtype == torch.float64):
            context = context.float()
        if torch.compiler.is_compiling():  # a graph cannot look at values
            return context
        if not len(context):
            raise UserError('the batch is empty: the context has no clips')
        if self.fields:
            if context.isinf().any():
                raise UserError('the context holds infinite values; mark missing data with NaN')
            return context
        low, high = torch.stack(context.aminmax()).tolist()
        if not (isfinite(low + high) and all(value.isfinite().all() for value in known.values())):
            raise UserError('the context is not finite: it holds NaN or infinite values')
        if low < -OVERSHOOT or high > 1 + OVERSHOOT:
            advice = '; divide by 255' if low >= 0 and high <= 255 else ''
            raise UserError(f'the context must be in 0–1, but spans {low:g} to {high:g}{advice}')
        return context

    def infer(self, context: Tensor, batch: Batch | None) -> Tensor:
        if batch is None:
            return self.predict(context, self.clip.horizon)
        known = {} if batch.flow is None else {'flow': batch.flow[:, : context.shape[1] - 1]}
        return self.predict(context, batch.future.shape[1], **known)

    def pack(self, output: Tensor, context: Tensor, batch: Batch | None) -> list[VideoSample]:
        parts: dict[str, Any] = dict(context=context, pred_future=output)
        if batch is not None:
            parts.update(gt_future=batch.future, video_id=batch.video_ids)
        kind = dict(is_field=True) if self.fields else None
        return [
            VideoSample(metainfo=kind, **{key: values[index] for key, values in parts.items()})
            for index in range(len(output))
        ]

    def observe(self, context: Tensor) -> Observed:
        tracked = self.tracked_layers
        return Observed(context, tracked.tracker(context) if tracked else None)

    def prepare(self, batch: Batch) -> Batch:
        batch = super().prepare(batch)
        if self.tracked_layers is None:
            return batch
        layers = self.tracked_layers.tracker(batch.context)
        paths = self.tracked_layers.true_paths(layers, batch.future)
        return replace(batch, layers=layers, paths=paths)

    def forecast_paths(self, seen: Observed, horizon: int) -> Tensor | None:
        tracked = self.tracked_layers
        return tracked.forecast(seen.layers, horizon) if tracked and seen.layers else None

    def path_terms(self, forecast: Tensor | None, batch: Batch) -> Losses:
        if self.tracked_layers is None or forecast is None or batch.paths is None:
            return {}
        return dict(path=self.tracked_layers.error(forecast, batch.paths))

    def loss_path(self, batch: Batch) -> Losses:
        """The error of the layers' forecast paths."""
        return self.path_terms(self.forecast_paths(batch.seen, batch.future.shape[1]), batch)

    def loss_compose(self, batch: Batch) -> Losses:
        """The squared error of the method's frames with the layers slid over them."""
        horizon = batch.future.shape[1]
        paths = self.forecast_paths(batch.seen, horizon)
        if self.compositor is None or paths is None:
            raise UserError("the objective 'compose' needs model.tracker and a compositor")
        steps = batch.choose(COMPOSED_FRAMES, horizon, COMPOSED_STREAM)
        frames = take(self.extrapolate(batch.context, horizon), steps)
        composed = self.compositor(frames, batch.seen, take(paths, steps))
        return dict(composed=F.mse_loss(composed, take(batch.future, steps)))

    @property
    def loss_terms(self) -> tuple[str, ...]:
        return (*self.terms, 'path', 'composed')

    @property
    def default_updates(self) -> dict[str, dict]:
        if self.compositor is None:
            return {}
        return dict(
            path=dict(parts=['path_lstm'], objectives=['path']),
            compose=dict(parts=['compositor'], objectives=['compose']),
        )
