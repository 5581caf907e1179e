"""Decoders, generators, their skip connections, and discriminators."""

from mmvidpred.models.heads.connections import MotionGuidedConnection, PlainSkip
from mmvidpred.models.heads.critics import CodeCritic, FrameCritic, PatchCritic, ShuffleCritic
from mmvidpred.models.heads.decoders import FoldedDecoder, VectorDecoder
from mmvidpred.models.heads.generators import (
    BlockGenerator,
    DCGANGenerator,
    FusionGenerator,
    WarpingGenerator,
)
from mmvidpred.models.heads.layered import LayeredGenerator

__all__ = [
    'BlockGenerator',
    'CodeCritic',
    'DCGANGenerator',
    'FoldedDecoder',
    'FrameCritic',
    'FusionGenerator',
    'LayeredGenerator',
    'MotionGuidedConnection',
    'PatchCritic',
    'PlainSkip',
    'ShuffleCritic',
    'VectorDecoder',
    'WarpingGenerator',
]
