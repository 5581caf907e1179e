"""Encoders, which return features ending in a code, and forecasters of codes."""

from mmvidpred.models.backbones.cell_motion import CellForecaster
from mmvidpred.models.backbones.conv_lstm import ConvLSTMForecaster
from mmvidpred.models.backbones.encoders import (
    BlockEncoder,
    DCGANEncoder,
    PatchEncoder,
    VectorEncoder,
)
from mmvidpred.models.backbones.gsta import GSTATranslator
from mmvidpred.models.backbones.lstm import PoseLSTM, WindowLSTM
from mmvidpred.models.backbones.matching import MatchingEncoder
from mmvidpred.models.backbones.paths import PathLSTM
from mmvidpred.models.backbones.tracing import CodeTracer, FlowEncoder
from mmvidpred.models.backbones.trajectories import TrajectoryLSTM

__all__ = [
    'BlockEncoder',
    'CellForecaster',
    'CodeTracer',
    'ConvLSTMForecaster',
    'DCGANEncoder',
    'FlowEncoder',
    'GSTATranslator',
    'MatchingEncoder',
    'PatchEncoder',
    'PathLSTM',
    'PoseLSTM',
    'TrajectoryLSTM',
    'VectorEncoder',
    'WindowLSTM',
]
