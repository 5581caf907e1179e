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
class RandomPasserby(BaseTransform):
    """Send a generated shape across the picture in a straight line, in any direction and shade.

    Args:
        max_speed: As a share of the frame, per frame.
    """

    def __init__(self, prob: float = 0.3, max_speed: float = 0.035) -> None:
        self.prob, self.max_speed = prob, max_speed

    def transform(self, results: dict) -> dict:
        if np.random.random() >= self.prob:
            return results
        frames = results['frames'] = results['frames'].copy()
        size = np.array(frames.shape[1:3])
        shape, paint = _blobs(*frames.shape[1:])
        speed = size * np.random.uniform(-self.max_speed, self.max_speed, 2) * np.random.random(2)
        times = np.arange(len(frames))[:, None] - len(frames) / 3
        shifts = np.round(size * np.random.uniform(-0.4, 0.4, 2) + speed * times).astype(int)
        if 'flow' in results:
            results['flow'] = results['flow'].clone()
        for time, shift in enumerate(shifts.clip(-size, size)):
            target = tuple(
                map(slice, np.maximum(shift, 0), size + np.minimum(shift, 0), strict=True)
            )
            source = tuple(
                map(slice, np.maximum(-shift, 0), size - np.maximum(shift, 0), strict=True)
            )
            np.copyto(frames[time][target], paint[source], where=shape[source][..., None])
            if time < len(results.get('flow', ())):
                step = (shifts[time + 1] - shift)[::-1, None, None].astype(np.float16)
                np.copyto(results['flow'][time].numpy()[:, *target], step, where=shape[source])
        return results


def _blobs(height: int, width: int, channels: int) -> tuple[np.ndarray, np.ndarray]:
    """The mask ``H W`` and the colours ``H W C`` of a few ellipses about a frame's middle."""
    parts = np.zeros((height, width), np.uint8)
    extent = np.random.uniform(0.04, 0.25, 2) * (width, height)
    for part in range(1, 5):
        centre = (width / 2, height / 2) + extent * np.random.uniform(-0.8, 0.8, 2)
        axes = extent * np.random.uniform(0.3, 1.6, 2)
        box = centre.tolist(), axes.tolist(), np.random.uniform(-30, 30)
        cv2.ellipse(parts, box, part, cv2.FILLED)
    shades = np.random.uniform(0, 255, channels) + np.random.normal(0, 30, (5, channels))
    return parts > 0, shades.clip(0, 255).astype(np.uint8)[parts]


@TRANSFORMS.register_module()
class RandomLighting(BaseTransform):
    """Scale the contrast about the clip's mean, and shift the brightness (in 0–1 units).

    Args:
        invert: The chance of a negative, which shows light people on dark ground too.
    """

    def __init__(self, contrast: float = 0.3, brightness: float = 0.1, invert: float = 0.0) -> None:
        self.contrast, self.brightness, self.invert = contrast, brightness, invert

    def transform(self, results: dict) -> dict:
        frames = results['frames']
        gain = 1 + np.random.uniform(-self.contrast, self.contrast)
        shift = 255 * np.random.uniform(-self.brightness, self.brightness)
        mean = frames[0].mean()
        table = ((np.arange(256) - mean) * gain + mean + shift).round().clip(0, 255)
        if self.invert and np.random.random() < self.invert:
            table = 255 - table
        rows = frames.reshape(len(frames), -1)
        results['frames'] = cv2.LUT(rows, table.astype(np.uint8)).reshape(frames.shape)
        return results
