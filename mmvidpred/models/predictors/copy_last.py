"""The baseline that every method has to beat."""

from collections.abc import Iterator

from torch import Tensor

from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS


@MODELS.register_module()
class CopyLast(BasePredictor):
    """Repeats the last context frame."""

    convolutional = True

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        yield from (
            context[:, -1:].expand(-1, horizon, -1, -1, -1).split(self.piece_length(context), 1)
        )
