"""Pictures with the statistics of photographs: "dead leaves" (Lee, Mumford and Huang, 2001)."""

from functools import cache
from string import ascii_letters

import cv2
import numpy as np
from numpy.random import Generator

from mmvidpred.datasets.scenes.paths import log_uniform

SIDE = 384
TEXTURES = 160  # of each split


def smooth_noise(rng: Generator, cells: int, side: int, channels: int = 1) -> np.ndarray:
    """Unit noise ``side side channels`` that varies over a ``cells``-th of the side."""
    coarse = rng.standard_normal((cells, cells, channels), np.float32)
    return np.atleast_3d(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC))


def _leaves(rng: Generator) -> np.ndarray:
    """Overlapping shapes, with many more small ones than large."""
    canvas = np.full((SIDE, SIDE, 3), rng.integers(30, 226), np.uint8)
    count, smallest = round(log_uniform(rng, 15, 2500)), log_uniform(rng, 1.5, 12)
    radii = np.minimum(smallest * rng.random(count) ** -rng.uniform(0.6, 1.4), SIDE / 2)
    shades = rng.normal(120, log_uniform(rng, 25, 80), (count, 1))
    colours = shades + rng.normal(0, log_uniform(rng, 3, 30), (count, 3))
    kinds = rng.choice(4, count, p=rng.dirichlet([1, 1, 0.5, 0.1]))
    turns = rng.normal(rng.uniform(0, 180), log_uniform(rng, 2, 200), count)
    order = np.argsort(-radii * rng.lognormal(0, 1, count))
    for index in order:
        centre, colour = rng.uniform(0, SIDE, 2), colours[index].clip(0, 255).tolist()
        sides = 2 * radii[index] * rng.lognormal(0, 0.5, 2)
        box = centre.tolist(), sides.tolist(), turns[index]
        corners = cv2.boxPoints(box).astype(np.int32)
        if kinds[index] == 0:
            cv2.ellipse(canvas, box, colour, cv2.FILLED, cv2.LINE_AA)
        elif kinds[index] == 1:
            cv2.fillConvexPoly(canvas, corners, colour, cv2.LINE_AA)
        elif kinds[index] == 2:
            start, end = corners[0], corners[0] + 4 * (corners[1] - corners[0])
            cv2.line(canvas, start, end, colour, int(rng.integers(1, 4)), cv2.LINE_AA)
        else:
            word = ''.join(rng.choice(list(ascii_letters), 4))
            cv2.putText(canvas, word, corners[0], 0, 0.3 + min(sides[0], 90) / 60, colour, 2)
    return canvas


@cache
def texture(split: int, index: int) -> np.ndarray:
    """Uint8 ``SIDE SIDE 3``: shapes, bent and shaded, with grain in places."""
    rng = np.random.default_rng([split, index])
    places = np.dstack(np.meshgrid(range(SIDE), range(SIDE))).astype(np.float32)
    places += log_uniform(rng, 0.05, 3) * smooth_noise(rng, int(rng.integers(8, 70)), SIDE, 2)
    picture = cv2.remap(_leaves(rng), places, None, cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)  # type: ignore[call-overload]
    slope = rng.uniform(-0.3, 0.4)
    grain = sum(smooth_noise(rng, n, SIDE) * (n / 48) ** -slope for n in (12, 24, 48, 96, 192, 320))
    grain *= log_uniform(rng, 0.003, 0.12) * np.exp(0.6 * smooth_noise(rng, 4, SIDE))
    light = np.exp(grain + rng.uniform(0.03, 0.3) * smooth_noise(rng, 4, SIDE))
    return (picture * light).clip(0, 255).astype(np.uint8)


def pick_texture(rng: Generator, split: int, side: int = SIDE, plain: bool = False) -> np.ndarray:
    """A square of one of a split's textures, in new colours; a ``plain`` one is like a wall."""
    top, left = rng.integers(SIDE - side + 1, size=2)
    square = texture(split, int(rng.integers(TEXTURES)))[top : top + side, left : left + side]
    contrast = log_uniform(rng, 0.02, 0.25) if plain else log_uniform(rng, 0.55, 1.5)
    mixing = np.eye(3)[rng.permutation(3)] * contrast
    mean = rng.uniform(35, 200) + rng.normal(0, log_uniform(rng, 4, 35), 3)
    offset = mean - mixing @ square[::16, ::16].mean(axis=(0, 1))
    return cv2.transform(square, np.column_stack([mixing, offset]))
