"""What a camera, a codec and an editor do to a scene."""

import cv2
import numpy as np
from numpy.random import Generator

from mmvidpred.datasets.scenes.layers import Layer
from mmvidpred.datasets.scenes.paths import log_uniform, wander


def film(rng: Generator, layers: list[Layer], size: tuple[int, int]) -> np.ndarray:
    """Frames ``T H W 3``, with blur, drifting exposure, noise and compression."""
    length = len(layers[0].poses)
    shutter = rng.uniform(0, 0.7) * (rng.random() < 0.7)
    defocus = rng.uniform(0.4, 1.2) * (rng.random() < 0.4)
    exposure = np.exp(wander(rng, length, 1, 0.5)[:, 0] * log_uniform(rng, 1e-4, 6e-3))
    quality = int(rng.integers(45, 96)) * (rng.random() < 0.35)
    # Codecs carry most of a frame's noise over to the next.
    noise, renewal = _noise(rng, size, log_uniform(rng, 0.4, 4)), log_uniform(rng, 0.15, 1)
    canvas, frames = np.empty((*size, 4), np.uint8), np.empty((length, *size, 3), np.uint8)
    grain = noise[: size[0], : size[1]]
    for time, gain in enumerate(exposure):
        for layer in layers:
            layer.draw(canvas, time, shutter)
        frame = cv2.cvtColor(canvas, cv2.COLOR_RGBA2RGB)
        if defocus:
            frame = cv2.GaussianBlur(frame, (5, 5), defocus)
        top, left = rng.integers(len(noise) - size[0], size=2)
        fresh = noise[top : top + size[0], left : left + size[1]]
        grain = cv2.addWeighted(grain, (1 - renewal**2) ** 0.5, fresh, renewal, 0)
        frame = cv2.addWeighted(frame, gain, grain, 1, 0, dtype=cv2.CV_8U)
        if quality:
            encoded = cv2.imencode('.jpg', frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            frame = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
        frames[time] = frame
    return frames


def _noise(rng: Generator, size: tuple[int, int], level: float) -> np.ndarray:
    """A little larger than a frame, so that each can take another window of it."""
    height, width = size[0] + 48, size[1] + 48
    grain = rng.uniform(1, 2.5)
    noise = level * rng.standard_normal((int(height / grain), int(width / grain)), np.float32)
    return cv2.cvtColor(cv2.resize(noise, (width, height)), cv2.COLOR_GRAY2RGB)


def repeat_frames(rng: Generator, frames: np.ndarray) -> np.ndarray:
    """As after a change of frame rate, or a frame that came late."""
    times = np.arange(len(frames))
    if rng.random() < 0.7:
        return frames[
            (times * rng.choice([1 / 3, 1 / 2, 2 / 3, 4 / 5, 5 / 6]) + rng.random()).astype(int)
        ]
    late = rng.integers(1, len(frames))
    return frames[times - (times == late)]


def flash(rng: Generator, frames: np.ndarray, context: int) -> np.ndarray:
    time = rng.integers(context)
    frames[time] = cv2.convertScaleAbs(frames[time], None, rng.uniform(1, 2), rng.uniform(20, 160))
    return frames


def fade(rng: Generator, frames: np.ndarray, other: np.ndarray) -> np.ndarray:
    """To or from black, white or the ``other`` scene."""
    ramp = (np.arange(len(frames)) - rng.uniform(0, len(frames))) / log_uniform(rng, 8, 60)
    shares = (rng.uniform(0.2, 0.8) + ramp * rng.choice([-1, 1])).clip(0, 1)
    if rng.random() < 0.6:
        other = np.full_like(frames, rng.choice([0, 0, 255]))
    blends = zip(frames, other, shares, strict=True)
    return np.stack([cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in blends])
