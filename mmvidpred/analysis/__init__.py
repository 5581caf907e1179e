"""Experiments that show what content and motion codes hold."""

from mmvidpred.analysis.codes import Clips, Codes, encode, load_clips
from mmvidpred.analysis.generation import reproduction, swaps
from mmvidpred.analysis.ghosts import ghosts
from mmvidpred.analysis.inception import inception_score
from mmvidpred.analysis.neighbours import retrieval, tsne
from mmvidpred.analysis.probes import probes

__all__ = [
    'Clips',
    'Codes',
    'encode',
    'ghosts',
    'inception_score',
    'load_clips',
    'probes',
    'reproduction',
    'retrieval',
    'swaps',
    'tsne',
]
