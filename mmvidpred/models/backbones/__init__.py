"""Encoders, which return features ending in a code, and forecasters of codes."""

from mmvidpred.models.backbones.conv_lstm import ConvLSTMForecaster
from mmvidpred.models.backbones.encoders import BlockEncoder, FoldedEncoder, VectorEncoder
from mmvidpred.models.backbones.lstm import WindowLSTM

__all__ = ['BlockEncoder', 'ConvLSTMForecaster', 'FoldedEncoder', 'VectorEncoder', 'WindowLSTM']
