"""One file a method: how it predicts, and its objectives."""

from mmvidpred.models.predictors.copy_last import CopyLast
from mmvidpred.models.predictors.msnet import MSNet
from mmvidpred.models.predictors.seenet import SEENet

__all__ = ['CopyLast', 'MSNet', 'SEENet']
