"""The baseline that every method has to beat."""

from torch import Tensor

from mmvidpred.models.base import BasePredictor
from mmvidpred.registry import MODELS


@MODELS.register_module()
class CopyLast(BasePredictor):
    """Repeats the last context frame."""

    def extrapolate(self, context: Tensor, horizon: int) -> Tensor:
        return context[:, -1:].expand(-1, horizon, -1, -1, -1)
