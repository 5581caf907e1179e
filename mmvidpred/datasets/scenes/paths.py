"""How things move: random paths that are partly foreseeable, as real ones are."""

import numpy as np
from numpy.random import Generator

SETTLING = 40  # frames that a filter runs for before its output is used


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _low_passed(rng: Generator, shape: tuple[int, int], memory: float, order: int) -> np.ndarray:
    """Unit noise through ``order`` exponential filters, each with a ``memory`` in frames."""
    lags = np.arange(SETTLING)
    kernel = (lags + 0.5) ** (order - 1) * np.exp(-lags / memory)
    noise = rng.standard_normal((shape[0] + SETTLING - 1, shape[1]))
    windows = np.lib.stride_tricks.sliding_window_view(noise, SETTLING, axis=0)
    return windows @ (kernel[::-1] / np.linalg.norm(kernel))


def _swing(rng: Generator, shape: tuple[int, int]) -> np.ndarray:
    """A to and fro, such as a stride, whose rhythm wavers."""
    pace = 2 * np.pi / log_uniform(rng, 9, 50) * (1 + 0.25 * _low_passed(rng, (shape[0], 1), 4, 2))
    phase = pace.cumsum(axis=0) + rng.uniform(0, 2 * np.pi, shape[1])
    return np.sin(phase) * rng.normal(0, 1.4, shape[1])


def wander(rng: Generator, length: int, axes: int, steadiness: float) -> np.ndarray:
    """Places ``length axes`` that pass zero midway, at about one unit a frame.

    Args:
        steadiness: The usual ratio of a constant velocity to the part that varies.
    """
    shape = length, axes
    varying = _low_passed(rng, shape, log_uniform(rng, 0.8, 6), int(rng.integers(1, 4)))
    if rng.random() < 0.3:
        varying = 0.4 * varying + _swing(rng, shape)
    steadiness *= log_uniform(rng, 0.15, 6)
    velocity = (varying + steadiness * rng.standard_normal(axes)) / np.hypot(1, steadiness)
    if rng.random() < 0.15:  # it starts or stops
        time = (np.arange(length) - rng.uniform(0, length)) * rng.choice([-1, 1])
        velocity *= (1 + np.tanh(time / log_uniform(rng, 0.7, 4)))[:, None] / 2
    places = velocity.cumsum(axis=0)
    return places - places[length // 2]
