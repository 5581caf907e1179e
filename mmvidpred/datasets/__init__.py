"""Clips from stored and generated videos."""

from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.drawn_digits import DrawnDigits
from mmvidpred.datasets.fields import FieldArrays
from mmvidpred.datasets.kth import KTH
from mmvidpred.datasets.moving_mnist import MovingMNIST, MovingMNISTFile
from mmvidpred.datasets.msr import MSRAction
from mmvidpred.datasets.sampler import SeekableSampler
from mmvidpred.datasets.scenes import GeneratedScenes
from mmvidpred.datasets.transforms import (
    RandomFlip,
    RandomLighting,
    RandomPasserby,
    RandomSlide,
    RandomZoom,
)
from mmvidpred.datasets.video_folder import VideoFolder

__all__ = [
    'KTH',
    'ClipDataset',
    'DrawnDigits',
    'FieldArrays',
    'GeneratedScenes',
    'MSRAction',
    'MovingMNIST',
    'MovingMNISTFile',
    'RandomFlip',
    'RandomLighting',
    'RandomPasserby',
    'RandomSlide',
    'RandomZoom',
    'SeekableSampler',
    'VideoFolder',
]
