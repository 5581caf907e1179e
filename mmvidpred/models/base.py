"""What the engine, the metrics and the analyses expect of a model."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from mmengine.model import BaseModel
from torch import Tensor

from mmvidpred.errors import check_names
from mmvidpred.models.building import build_part
from mmvidpred.models.fields import FieldScaling
from mmvidpred.models.preprocessor import ClipPreprocessor
from mmvidpred.structures import Batch, ClipSpec, VideoSample

Losses = dict[str, Tensor]


class BaseVideoModel(BaseModel):
    """A model made of *parts* (its child modules) and *objectives* (its ``loss_*`` methods).

    An objective maps a :class:`Batch` to unweighted, named terms. Which parts it trains,
    and when, is for the config to say.

    Args:
        context, horizon, size, channels, stride: See :class:`ClipSpec`.
        precision: Of testing and prediction; training has its own setting.
        fields: Makes it a model of physical fields; the arguments of :class:`FieldScaling`.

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
        fields: dict | None = None,
    ) -> None:
        super().__init__(data_preprocessor or ClipPreprocessor(), init_cfg)  # type: ignore[arg-type]
        self.fields = None if fields is None else FieldScaling(**fields)
        self.clip = ClipSpec.of(context, horizon, size, channels, stride, fields is not None)
        if self.fields:
            self.fields.size = self.clip.size
            self.clip = replace(self.clip, size=self.fields.padded(self.clip.size))
        self.precision = precision
        self.switched_off: list[str] = []

    @property
    def objectives(self) -> list[str]:
        return [name.removeprefix('loss_') for name in dir(type(self)) if name.startswith('loss_')]

    @property
    def loss_terms(self) -> tuple[str, ...]:
        """``terms``, and those of the objectives that the method inherits."""
        return self.terms

    @property
    def default_updates(self) -> dict[str, dict]:
        """Updates that join the last stage, unless the config trains their parts itself."""
        return {}

    def optional_part(self, name: str, cfg: dict | None, **shapes: Any) -> Any:
        """Build a part, or note that the config switched it off; a schedule may still list it."""
        if cfg is None:
            self.switched_off.append(name)
            return None
        return build_part(cfg, **shapes)

    def prepare(self, batch: Batch) -> Batch:
        """Add what the objectives share and no update changes, once a batch."""
        return self.fields.encode_batch(batch) if self.fields else batch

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
