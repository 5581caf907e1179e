"""Augmentations. Each treats all frames of a clip alike, and keeps its flow true."""

import cv2
import numpy as np
import torch
from mmcv.transforms import BaseTransform

from mmvidpred.errors import UserError
from mmvidpred.registry import TRANSFORMS


@TRANSFORMS.register_module()
class RandomFlip(BaseTransform):
    """Mirror left and right."""

    def __init__(self, prob: float = 0.5) -> None:
        self.prob = prob

    def transform(self, results: dict) -> dict:
        if np.random.random() < self.prob:
            frames = results['frames']
            rows = frames.reshape(-1, *frames.shape[2:])
            results['frames'] = cv2.flip(rows, 1).reshape(frames.shape)
            if 'flow' in results:
                results['flow'] = results['flow'].flip(-1)
                results['flow'][:, 0].neg_()
        return results


@TRANSFORMS.register_module()
class RandomZoom(BaseTransform):
    """Enlarge a random window, each side at least ``min_scale`` of the frame's."""

    def __init__(self, min_scale: float = 0.75) -> None:
        self.min_scale = min_scale

    def transform(self, results: dict) -> dict:
        size = np.array(results['frames'].shape[1:3])
        window = np.round(size * np.random.uniform(self.min_scale, 1, 2)).astype(int)
        top, left = np.random.randint(size - window + 1)

        def enlarge(images: np.ndarray) -> np.ndarray:
            enlarged = np.empty_like(images, order='C')
            crops = images[:, top : top + window[0], left : left + window[1]]
            for crop, target in zip(crops, enlarged, strict=True):
                cv2.resize(crop, size[::-1].tolist(), target)
            return enlarged

        results['frames'] = enlarge(results['frames'])
        if 'flow' in results:
            planes = torch.from_numpy(enlarge(results['flow'].float().flatten(0, 1).numpy()))
            gain = torch.tensor(size / window).float().flip(0)[:, None, None]
            results['flow'] = planes.view_as(results['flow']).mul_(gain).half()
        return results


@TRANSFORMS.register_module()
class RandomLighting(BaseTransform):
    """Scale the contrast about the clip's mean, and shift the brightness (in 0–1 units)."""

    def __init__(self, contrast: float = 0.3, brightness: float = 0.1) -> None:
        self.contrast, self.brightness = contrast, brightness

    def transform(self, results: dict) -> dict:
        frames = results['frames']
        gain = 1 + np.random.uniform(-self.contrast, self.contrast)
        shift = 255 * np.random.uniform(-self.brightness, self.brightness)
        mean = frames[0].mean()
        table = ((np.arange(256) - mean) * gain + mean + shift).round().clip(0, 255)
        rows = frames.reshape(len(frames), -1)
        results['frames'] = cv2.LUT(rows, table.astype(np.uint8)).reshape(frames.shape)
        return results


@TRANSFORMS.register_module()
class RandomReverse(BaseTransform):
    """Play the clip backwards."""

    def __init__(self, prob: float = 0.5) -> None:
        self.prob = prob

    def transform(self, results: dict) -> dict:
        if 'flow' in results:
            raise UserError('RandomReverse cannot be used with cached flow, which runs forwards')
        if np.random.random() < self.prob:
            results['frames'] = results['frames'][::-1].copy()
        return results
