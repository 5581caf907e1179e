"""Decoders, generators, their skip connections, and discriminators."""

from mmvidpred.models.heads.connections import MotionGuidedConnection, PlainSkip
from mmvidpred.models.heads.critics import CodeCritic, FrameCritic, PatchCritic, ShuffleCritic
from mmvidpred.models.heads.decoders import DisplacementDecoder, PatchDecoder, VectorDecoder
from mmvidpred.models.heads.generators import (
    BlockGenerator,
    DCGANGenerator,
    FusionGenerator,
    WarpingGenerator,
)
from mmvidpred.models.heads.layered import LayerCompositor, LayeredGenerator
from mmvidpred.models.heads.renderer import FlowRenderer
from mmvidpred.models.heads.sliding import SlidingGenerator

__all__ = [
    'BlockGenerator',
    'CodeCritic',
    'DCGANGenerator',
    'DisplacementDecoder',
    'FlowRenderer',
    'FrameCritic',
    'FusionGenerator',
    'LayerCompositor',
    'LayeredGenerator',
    'MotionGuidedConnection',
    'PatchCritic',
    'PatchDecoder',
    'PlainSkip',
    'ShuffleCritic',
    'SlidingGenerator',
    'VectorDecoder',
    'WarpingGenerator',
]
