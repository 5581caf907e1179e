"""Encoders, which return features ending in a code, and forecasters of codes."""

from mmvidpred.models.backbones.conv_lstm import ConvLSTMForecaster
from mmvidpred.models.backbones.encoders import (
    BlockEncoder,
    DCGANEncoder,
    FoldedEncoder,
    VectorEncoder,
)
from mmvidpred.models.backbones.gsta import GSTATranslator
from mmvidpred.models.backbones.lstm import PoseLSTM, WindowLSTM
from mmvidpred.models.backbones.paths import PathLSTM

__all__ = [
    'BlockEncoder',
    'ConvLSTMForecaster',
    'DCGANEncoder',
    'FoldedEncoder',
    'GSTATranslator',
    'PathLSTM',
    'PoseLSTM',
    'VectorEncoder',
    'WindowLSTM',
]
