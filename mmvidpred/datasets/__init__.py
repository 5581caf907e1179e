"""Clips from stored and generated videos."""

from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.drawn_digits import DrawnDigits
from mmvidpred.datasets.kth import KTH
from mmvidpred.datasets.moving_mnist import MovingMNIST, MovingMNISTFile
from mmvidpred.datasets.sampler import SeekableSampler
from mmvidpred.datasets.transforms import RandomFlip, RandomLighting, RandomReverse, RandomZoom

__all__ = [
    'KTH',
    'ClipDataset',
    'DrawnDigits',
    'MovingMNIST',
    'MovingMNISTFile',
    'RandomFlip',
    'RandomLighting',
    'RandomReverse',
    'RandomZoom',
    'SeekableSampler',
]
