"""One file a method: how it predicts, and its objectives."""

from mmvidpred.models.predictors.anyvideo import AnyVideo
from mmvidpred.models.predictors.convlstm import ConvLSTM
from mmvidpred.models.predictors.copy_last import CopyLast
from mmvidpred.models.predictors.drnet import DrNet
from mmvidpred.models.predictors.frnn import FRNN
from mmvidpred.models.predictors.mcnet import MCNet
from mmvidpred.models.predictors.msnet import MSNet
from mmvidpred.models.predictors.seenet import SEENet
from mmvidpred.models.predictors.simvp import SimVP
from mmvidpred.models.predictors.trajgru import TrajGRU

__all__ = [
    'FRNN',
    'AnyVideo',
    'ConvLSTM',
    'CopyLast',
    'DrNet',
    'MCNet',
    'MSNet',
    'SEENet',
    'SimVP',
    'TrajGRU',
]
