"""What the engine, the metrics and the analyses expect of a model."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from mmengine.model import BaseModel
from torch import Tensor

from mmvidpred.errors import UserError, check_names
from mmvidpred.hardware import autocast, choose_dtype
from mmvidpred.models.building import Shape, build_part
from mmvidpred.models.preprocessor import ClipPreprocessor
from mmvidpred.structures import MAX_HORIZON, Batch, ClipSpec, VideoSample, check_range

Losses = dict[str, Tensor]
Features = Sequence[Tensor]
DECODE_PIXELS = 2**19
ROLLOUT_PIXELS = 2**18  # a CPU gains nothing from larger batches, which only take memory


class BaseVideoModel(BaseModel):
    """A model made of *parts* (its child modules) and *objectives* (its ``loss_*`` methods).

    An objective maps a :class:`Batch` to unweighted, named terms. Which parts it trains,
    and when, is for the config to say.

    Args:
        context, horizon, size, channels, stride: See :class:`ClipSpec`.
        precision: Of testing and prediction; training has its own setting.

    Attributes:
        terms: The names that objectives may return, and so that configs may weight.
        training_options: Constructor arguments with no effect on a prediction.
    """

    terms: ClassVar[tuple[str, ...]] = ()
    training_options: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        context: int,
        horizon: int,
        size: int | Sequence[int],
        channels: int,
        stride: int = 1,
        precision: str = 'float32',
        data_preprocessor: dict | None = None,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(data_preprocessor or ClipPreprocessor(), init_cfg)  # type: ignore[arg-type]
        self.clip = ClipSpec.of(context, horizon, size, channels, stride)
        self.precision = precision
        self.switched_off: list[str] = []

    @property
    def objectives(self) -> list[str]:
        return [name.removeprefix('loss_') for name in dir(type(self)) if name.startswith('loss_')]

    def optional_part(self, name: str, cfg: dict | None, **facts: Any) -> Any:
        """Build a part, or note that the config switched it off; a schedule may still list it."""
        if cfg is None:
            self.switched_off.append(name)
            return None
        return build_part(cfg, **facts)

    def prepare(self, batch: Batch) -> Batch:
        """Add what the objectives share and no update changes, once a batch."""
        return batch

    @abstractmethod
    def infer(self, context: Tensor, batch: Batch | None) -> Tensor:
        """The model's output for a context; ``batch`` tells only how far to predict."""

    @abstractmethod
    def pack(self, output: Tensor, context: Tensor, batch: Batch | None) -> list[VideoSample]:
        """Split an output into samples for the metrics."""

    def forward(  # type: ignore[override]
        self,
        inputs: Tensor,
        data_samples: Batch | None = None,
        mode: str = 'tensor',
        *,
        objective: str = 'main',
    ) -> Losses | list[VideoSample] | Tensor:
        check_names('mode', [mode], ('loss', 'predict', 'tensor'))
        if mode == 'loss':  # for mmengine's stock loops, which sum the keys that say "loss"
            check_names('objective', [objective], self.objectives)
            assert data_samples is not None
            terms = getattr(self, f'loss_{objective}')(self.prepare(data_samples))
            return {f'loss_{name}': value for name, value in terms.items()}
        output = self.infer(inputs, data_samples)
        return output if mode == 'tensor' else self.pack(output, inputs, data_samples)


class BasePredictor(BaseVideoModel):
    """A video predictor. A method adds ``extrapolate`` and its objectives."""

    @abstractmethod
    def extrapolate(self, context: Tensor, horizon: int) -> Tensor:
        """The method itself: :meth:`rollout` without the checks and the clamp."""

    def rollout(self, context: Tensor, horizon: int, **known: Tensor) -> Tensor:
        """Predict ``B horizon C H W`` in 0–1 from ``B T C H W`` in 0–1.

        Frames before the model's context length are ignored.

        Args:
            known: What the method would otherwise compute from the context: SEE-Net's ``flow``.
        """
        clip = self.clip
        check_range('horizon', horizon, 1, MAX_HORIZON)
        fits = context.shape[2:] == (clip.channels, *clip.size) and context.is_floating_point()
        if not fits or context.shape[1] < clip.context:
            raise UserError(
                f'this model takes floats of shape (B, {clip.context}, {clip.channels}, '
                f'{clip.size[0]}, {clip.size[1]}), not {context.dtype} {tuple(context.shape)}'
            )
        context = context[:, -clip.context :].float()
        step = max(1, ROLLOUT_PIXELS // (clip.size[0] * clip.size[1]))
        if not context.is_cpu or torch.compiler.is_exporting() or len(context) <= step:
            return self.extrapolate(context, horizon, **known).float().clamp(0, 1)
        pieces = (slice(start, start + step) for start in range(0, len(context), step))
        return torch.cat(
            [self.rollout(context[p], horizon, **{k: known[k][p] for k in known}) for p in pieces]
        )

    def predict(self, context: Tensor, horizon: int, **known: Tensor) -> Tensor:
        """:meth:`rollout` at the model's ``precision``."""
        with autocast(choose_dtype(self.precision, context.device), context.device):
            return self.rollout(context, horizon, **known)

    def infer(self, context: Tensor, batch: Batch | None) -> Tensor:
        if batch is None:
            return self.predict(context, self.clip.horizon)
        known = {} if batch.flow is None else {'flow': batch.flow[:, : context.shape[1] - 1]}
        return self.predict(context, batch.future.shape[1], **known)

    def pack(self, output: Tensor, context: Tensor, batch: Batch | None) -> list[VideoSample]:
        fields: dict[str, Any] = dict(context=context, pred_future=output)
        if batch is not None:
            fields.update(gt_future=batch.future, video_id=batch.video_ids)
        return [VideoSample(**{k: v[i] for k, v in fields.items()}) for i in range(len(output))]


class DisentangledPredictor(BasePredictor):
    """Predicts motion codes and decodes them with one content code.

    ``mmvidpred analyze`` works on any subclass.
    """

    def build_generator(
        self, cfg: dict, content_shapes: list[Shape], motion_shape: Shape, **facts: Any
    ) -> Any:
        shapes = dict(content_shapes=content_shapes, motion_shape=motion_shape, size=self.clip.size)
        return build_part(cfg, **shapes, channels=self.clip.channels, **facts)

    @abstractmethod
    def encode_content(self, context: Tensor) -> Features:
        """The content encoder's features, ending in the content code."""

    @abstractmethod
    def encode_motion(self, context: Tensor, future: Tensor) -> Tensor:
        """The true motion code of each future frame, ``B T ...``. Not for prediction."""

    @abstractmethod
    def decode(self, content: Features, motion: Tensor, reference: Tensor) -> Tensor:
        """Frames ``B T C H W`` from motion codes; ``reference`` is the last context frame."""

    def render(self, context: Tensor, motion: Tensor) -> Tensor:
        """Frames that move a context's content by the given motion codes."""
        return self.decode_in_pieces(self.encode_content(context), motion, context[:, -1])

    def decode_in_pieces(self, content: Features, motion: Tensor, reference: Tensor) -> Tensor:
        """Decode a few frames at a time, so that activations do not grow with the horizon."""
        clips = 1 if torch.compiler.is_exporting() else len(motion)  # ONNX takes any batch
        step = max(1, DECODE_PIXELS // (clips * self.clip.size[0] * self.clip.size[1]))
        return torch.cat([self.decode(content, m, reference) for m in motion.split(step, 1)], 1)
