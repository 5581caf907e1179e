"""What each kind of part must do, and the values that pass between parts.

Any ``nn.Module`` whose ``forward`` fits a protocol can be that part.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from torch import Tensor

from mmvidpred.structures import Layers, Observed

Features = Sequence[Tensor]  # from fine to coarse, ending in the code


@dataclass
class Content(Features):
    """A content encoder's features. It is a sequence of them, so ``content[-1]`` is the code."""

    features: Features
    seen: Observed

    def __getitem__(self, level: Any) -> Any:
        return self.features[level]

    def __len__(self) -> int:
        return len(self.features)


@dataclass
class Motion:
    """How to get from the reference frame to each of T others. Index it as ``B T``.

    Attributes:
        codes: ``B T ...``.
        paths: ``B T K 4`` of the tracked layers, if the model has any.
    """

    codes: Tensor
    paths: Tensor | None = None

    def __getitem__(self, index: Any) -> Motion:
        return Motion(self.codes[index], None if self.paths is None else self.paths[index])

    def followed_by(self, other: Motion) -> Motion:
        codes = torch.cat([self.codes, other.codes], dim=1)
        if self.paths is None or other.paths is None:
            return Motion(codes)
        return Motion(codes, torch.cat([self.paths, other.paths], dim=1))


class Encoder(Protocol):
    def __call__(self, images: Tensor, /) -> Features:
        """Take ``N C H W`` in about 0–1."""


class Decoder(Protocol):
    def __call__(self, codes: Tensor, /) -> Tensor:
        """From ``N ...`` to ``N C H W`` in about 0–1."""


class Forecaster(Protocol):
    def __call__(self, codes: Tensor, horizon: int, /) -> Tensor:
        """From the observed codes ``B T ...`` to ``B horizon ...``."""


class Tracer(Protocol):
    shape: tuple[int, ...]  # of the codes that it gives

    def __call__(self, codes: Tensor, content: Tensor, /, backwards: bool) -> Tensor:
        """From codes of single steps ``B T ...`` to codes of the way from the reference frame."""


class LatentLoss(Protocol):
    def __call__(self, forecast: Tensor, true: Tensor, reference: Tensor, /) -> Tensor:
        """Between motion codes ``B T ...``, which start from the frame ``B C H W``."""


class Connection(Protocol):
    def __call__(self, skip: Tensor, motion: Tensor, /) -> Tensor:
        """Carry a feature ``B C H W`` to each step of the codes ``(B T) M h w``."""


class Generator(Protocol):
    def __call__(self, content: Any, motion: Tensor, reference: Tensor, /) -> Tensor:
        """Frames ``B T C H W``, from codes ``B T ...`` and the last frame seen.

        ``content`` is :data:`Features`; those of MSnet and SEE-Net are a :class:`Content`.
        """


class Critic(Protocol):
    def __call__(self, *inputs: Tensor) -> Tensor:
        """Logits ``N ...``, which are positive for what it takes to be real."""


class Distance(Protocol):
    def __call__(self, predicted: Tensor, target: Tensor, /) -> Tensor:
        """A scalar loss."""


class Tracker(Protocol):
    layers: int

    def __call__(self, context: Tensor, /) -> Layers: ...

    def onwards(self, layers: Layers, future: Tensor, /) -> Tensor:
        """The displacements ``B T K 2`` of the layers in the frames after their context."""


class PathForecaster(Protocol):
    def __call__(self, layers: Layers, horizon: int, /) -> Tensor:
        """Paths ``B horizon K 4``: each displacement, then its standard deviation."""


class Compositor(Protocol):
    def __call__(self, frames: Tensor, seen: Observed, paths: Tensor, /) -> Tensor:
        """Slide the layers of ``seen`` over predicted frames ``B T C H W``."""
