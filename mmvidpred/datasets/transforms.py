"""Augmentations. Each treats all frames of a clip alike, and keeps its flow true."""

import cv2
import numpy as np
import torch
from mmcv.transforms import BaseTransform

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
class RandomSlide(BaseTransform):
    """Slide the picture sideways at a steady speed, mirroring it at the edges.

    Against a plain background this turns someone who stands into someone who passes by.

    Args:
        max_speed: As a share of the width, per frame.
    """

    def __init__(self, prob: float = 0.3, max_speed: float = 0.025) -> None:
        self.prob, self.max_speed = prob, max_speed

    def transform(self, results: dict) -> dict:
        if np.random.random() >= self.prob:
            return results
        frames = results['frames']
        length, _, width, _ = frames.shape
        speed = width * np.random.uniform(-self.max_speed, self.max_speed)
        shifts = np.round(speed * (np.arange(length) - length / 2)).astype(int)
        margin = np.abs(shifts).max()
        columns = np.pad(np.arange(width), margin, mode='symmetric')
        sources = [columns[margin - shift :][:width] for shift in shifts]
        results['frames'] = np.stack([f.take(s, 1) for f, s in zip(frames, sources, strict=True)])
        if 'flow' in results:
            flow = np.stack(
                [f.take(s, 2) for f, s in zip(results['flow'].numpy(), sources, strict=False)]
            )
            unfolded = np.arange(width) - shifts[:-1, None]
            direction = np.where(unfolded // width % 2, -1, 1)  # mirrored where odd
            results['flow'] = torch.from_numpy(flow)
            dx = results['flow'][:, 0]
            dx.mul_(torch.tensor(direction[:, None]).half())
            dx.add_(torch.tensor(np.diff(shifts)[:, None, None]).half())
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
