"""A scene as layers: a backdrop with depth, and jointed or bending things in front of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

import cv2
import numpy as np
from numpy.random import Generator

from mmvidpred.datasets.scenes.paths import log_uniform, wander
from mmvidpred.datasets.scenes.textures import SIDE, pick_texture, smooth_noise

MESH = 8  # pixels between the points at which a layer's motion is computed
FIELD_SIDE = 32
OUTLINE = 0.8  # a sprite's shape stays within this share of its picture


def _poses(shift: np.ndarray, turn: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Matrices ``T 3 3`` that scale by ``T 2``, turn by ``T`` and shift by ``T 2``."""
    cos, sin, poses = np.cos(turn), np.sin(turn), np.tile(np.eye(3), (len(shift), 1, 1))
    poses[:, :2, 0] = np.column_stack([cos, sin]) * scale[..., :1]
    poses[:, :2, 1] = np.column_stack([-sin, cos]) * scale[..., -1:]
    poses[:, :2, 2] = shift
    return poses


@dataclass
class Layer:
    """A picture that spans -1 to 1 in its own coordinates, and how it moves.

    Attributes:
        picture: Uint8 RGBA, with the colours multiplied by alpha.
        poses: ``T 3 3``, from its coordinates to the frame's pixels.
        bends: ``T FIELD_SIDE FIELD_SIDE 2``, shifts in its coordinates.
        opacity: ``T``, or None for a backdrop, which fills the frame.
    """

    picture: np.ndarray
    poses: np.ndarray
    bends: np.ndarray
    opacity: np.ndarray | None = None

    def draw(self, canvas: np.ndarray, time: int, shutter: float) -> None:
        """Draw it at one time, blurred by the share ``shutter`` of its last move."""
        pose, low, high = self.poses[time], np.zeros(2, int), np.array(canvas.shape[1::-1])
        if self.opacity is not None:
            reach = np.abs(pose[:2, :2]).sum(axis=1) + 2
            low, high = (
                np.array([pose[:2, 2] - reach, pose[:2, 2] + reach]).clip(low, high).astype(int)
            )
            if (high <= low).any() or self.opacity[time] < 0.02:
                return
        width, height = (high - low).tolist()
        columns, rows = ceil(width / MESH) + 2, ceil(height / MESH) + 2
        mesh = np.empty((rows, columns, 2), np.float32)
        mesh[..., 0] = low[0] + MESH * (np.arange(columns) - 0.5)
        mesh[..., 1] = low[1] + MESH * (np.arange(rows)[:, None] - 0.5)
        own = cv2.perspectiveTransform(mesh, np.linalg.inv(pose))
        own += _sample(self.bends[time], (own + 1) * (FIELD_SIDE / 2), cv2.BORDER_REFLECT)
        places = cv2.resize((own + 1) * (len(self.picture) / 2), (columns * MESH, rows * MESH))
        border = cv2.BORDER_REFLECT if self.opacity is None else cv2.BORDER_CONSTANT
        drawn = _sample(self.picture, places[MESH : MESH + height, MESH : MESH + width], border)
        earlier = self.poses[time - 1 if time else 1]
        blur = (np.abs(pose[:2, 2] - earlier[:2, 2]) * shutter / 2).astype(int)
        if blur.any():
            drawn = cv2.blur(drawn, (2 * blur + 1).tolist())
        region = canvas[low[1] : high[1], low[0] : high[0]]
        if self.opacity is None:
            region[:] = drawn
            return
        if self.opacity[time] < 1:
            drawn = cv2.convertScaleAbs(drawn, alpha=self.opacity[time])
        clear = cv2.merge([255 - drawn[..., 3]] * 4)
        region[:] = cv2.add(cv2.multiply(region, clear, scale=1 / 255), drawn)


def _sample(picture: np.ndarray, places: np.ndarray, border: int) -> np.ndarray:
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, None, border)  # type: ignore[call-overload]


class Stage:
    """Draws the layers of one scene at random.

    Args:
        split: Chooses the textures.
    """

    def __init__(self, rng: Generator, split: int, length: int, size: tuple[int, int]) -> None:
        self.rng, self.split, self.length = rng, split, length
        self.extent, self.reach = np.array(size[::-1], float), max(size) / 2
        # A small frame stands for a part of a large one, so its speeds do not shrink with it.
        self.pace = max(1, self.reach / 168) * log_uniform(rng, 0.45, 2.5)
        self.is_fixed = rng.random() < 0.45
        # Flow spreads over plain surfaces, and onto the still edges among them.
        self.plainness = rng.choice([0, 0.4, 0.9], p=[0.55, 0.25, 0.2])

    def layers(self) -> list[Layer]:
        """From back to front."""
        rng, (camera, travel) = self.rng, self._camera()
        layers = [self._backdrop(camera, travel)]
        sprites = rng.choice([0, 1, 2, 3, 5], p=[0.06, 0.4, 0.28, 0.16, 0.1]) or int(self.is_fixed)
        for _ in range(sprites):
            layers += self._thing(camera, travel, is_moving=True)
        for _ in range(rng.poisson(0.9)):
            place = rng.integers(1, len(layers) + 1)
            layers[place:place] = self._thing(camera, travel, is_moving=False)
        if rng.random() < 0.25:
            layers += self._flickers(camera)
        if rng.random() < 0.08:  # a caption or a dashboard, which moves with the camera
            layers += self._thing(self._standing(self.extent / 2), 0 * travel, is_moving=False)
        return layers

    def _texture(self, plainness: float, side: int = SIDE) -> np.ndarray:
        return pick_texture(self.rng, self.split, side, self.rng.random() < plainness)

    def _wander(self, axes: int, speed: float, steadiness: float = 1) -> np.ndarray:
        return speed * wander(self.rng, self.length, axes, steadiness)

    def _standing(self, place: np.ndarray, turn: float = 0, scale: object = 1) -> np.ndarray:
        return _poses(
            np.tile(place, (self.length, 1)), np.full(self.length, turn), np.atleast_1d(scale)
        )

    def _camera(self) -> tuple[np.ndarray, np.ndarray]:
        """Its poses, and its sideways travel ``T 2``, by which near things shift further."""
        rng, poses = self.rng, self._standing(self.extent / 2)
        if self.is_fixed:
            if rng.random() < 0.2:
                poses[:, :2, 2] += rng.normal(0, log_uniform(rng, 0.01, 0.15), (self.length, 2))
            return poses, np.zeros((self.length, 2))
        speed = self.pace * log_uniform(rng, 0.3, 5)
        shake = self._wander(3, self.pace * log_uniform(rng, 0.03, 1.5), 0.05)
        shake += rng.normal(0, log_uniform(rng, 0.01, 0.2), shake.shape)
        pan = self._wander(2, speed, 1.5) * [1, rng.uniform(0.2, 1)]
        roll = self._wander(1, speed * log_uniform(rng, 0.02, 0.5), 0.5) + 0.4 * shake[:, 2:]
        zoom = self._wander(1, speed * log_uniform(rng, 0.02, 1), 3) / self.reach
        shift = self.extent / 2 + pan + shake[:, :2]
        poses = _poses(shift, roll[:, 0] / self.reach, np.exp(zoom.clip(-0.7, 0.7)))
        travel = self._wander(2, speed * log_uniform(rng, 0.05, 1), 3)
        return poses, travel

    def _bends(self, cells: int, speed: float, steadiness: float, modes: int = 4) -> np.ndarray:
        fields = smooth_noise(self.rng, cells, FIELD_SIDE, 2 * modes).reshape(-1, modes)
        bends = self._wander(modes, speed / modes**0.5, steadiness) @ fields.T
        return bends.reshape(-1, FIELD_SIDE, FIELD_SIDE, 2).astype(np.float32)

    def _backdrop(self, camera: np.ndarray, travel: np.ndarray) -> Layer:
        rng = self.rng
        picture, other = self._texture(self.plainness), self._texture(self.plainness)
        is_other = smooth_noise(rng, 3, FIELD_SIDE)[..., 0] > rng.normal(0, 0.6)
        region = cv2.GaussianBlur(is_other.astype(np.float32), (0, 0), 1)
        cv2.copyTo(other, (cv2.resize(region, (SIDE, SIDE)) > 0.5).view(np.uint8), picture)
        scale, turn = SIDE / 2 * log_uniform(rng, 0.75, 1.5), rng.uniform(0, 2 * np.pi)
        placed = self._standing(rng.normal(0, 30, 2), turn, scale)
        nearness = smooth_noise(rng, 3, FIELD_SIDE) / 2 + rng.normal(0, 0.5) * region[..., None]
        bends = nearness * (travel @ placed[0, :2, :2] / scale**2)[:, None, None]
        if rng.random() < 0.25:  # water, or leaves in the wind
            speed = log_uniform(rng, 0.05, 1.5) / scale
            bends += region[..., None] * self._bends(int(rng.integers(8, 33)), speed, 0.1, 8)
        rgba = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
        return Layer(rgba, camera @ placed, bends.astype(np.float32))

    def _sprite(self, radius: float, softness: float) -> np.ndarray:
        rng = self.rng
        side = int(np.clip(2 * radius * log_uniform(rng, 0.5, 1.1), 12, SIDE))
        if rng.random() < 0.3:
            outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * rng.uniform(0.7, 1, (4, 2))
        else:
            angles = np.linspace(0, 2 * np.pi, 48)[:, None]
            waves = np.arange(2, 9)
            ripples = np.sin(waves * angles + rng.uniform(0, 7, 7)) @ (
                rng.normal(0, 0.25, 7) / waves
            )
            outline = np.hstack([np.cos(angles), np.sin(angles)]) * np.exp(ripples)[:, None]
            outline /= np.abs(outline).max()
        alpha = np.zeros((side, side), np.uint8)
        corners = ((1 + OUTLINE * outline) * side / 2).astype(np.int32)
        cv2.fillPoly(alpha, [corners], (255,), cv2.LINE_AA)
        soft = cv2.blur(alpha, (1 + int(softness * side),) * 2)
        rgba = cv2.merge([self._texture(self.plainness / 2, side), soft])
        return cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)

    def _thing(self, camera: np.ndarray, travel: np.ndarray, is_moving: bool) -> list[Layer]:
        """A body, with any limbs and shadow."""
        rng = self.rng
        radius = self.reach * (
            log_uniform(rng, 0.04, 0.3) if rng.random() < 0.3 else rng.uniform(0.2, 1)
        )
        speed = is_moving * self.pace * log_uniform(rng, 0.4, 6) * (radius / 40) ** 0.3
        place = self.extent * rng.uniform(-0.4, 0.4, 2)
        if rng.random() < 0.25:  # at an edge of the frame, where it comes, goes or hides others
            axis, speed = rng.integers(2), speed * rng.uniform(1, 2)
            place[axis] = rng.choice([-1, 1]) * (self.extent[axis] / 2 + rng.normal(0, radius / 3))
        shift = place + rng.uniform(-2, 0.5) * travel
        shift += self._wander(2, speed, 1.5) * [1, rng.uniform(0.2, 1)]
        if is_moving and rng.random() < 0.3:  # the camera follows it
            shift -= rng.uniform(0.6, 1) * (camera[:, :2, 2] - self.extent / 2)
        rate = speed / max(radius, 25)
        turn = rng.uniform(0, 7) + self._wander(1, rate * log_uniform(rng, 0.02, 0.7), 0.6)[:, 0]
        growth = self._wander(1, rate * log_uniform(rng, 0.01, 0.25), 2).clip(-0.7, 0.7)
        body = camera @ _poses(shift, turn, np.exp(growth))
        is_post = not is_moving and rng.random() < 0.4
        aspect = log_uniform(rng, 0.03, 0.25) if is_post else rng.uniform(0.35, 1)
        length = self.reach * rng.uniform(0.7, 1.5) if is_post else radius
        parts = [self._part(body, length, aspect, rate * log_uniform(rng, 0.02, 0.4))]
        if is_moving and rng.random() < 0.55:
            parts += self._limbs(body, radius, rate)
        if rng.random() < 0.3:
            shade = cv2.blur(
                parts[0].picture, (1 + len(parts[0].picture) // int(rng.integers(4, 12)),) * 2
            )
            shade[..., :3] = 0
            poses = parts[0].poses.copy()
            poses[:, :2, 2] += rng.normal(0, radius * log_uniform(rng, 0.25, 1), 2)
            opacity = np.full(self.length, log_uniform(rng, 0.07, 0.6))
            parts.insert(0, replace(parts[0], picture=shade, poses=poses, opacity=opacity))
        return parts

    def _part(self, poses: np.ndarray, radius: float, aspect: float, bending: float) -> Layer:
        picture = self._sprite(radius * aspect**0.5, 0.03 * (self.rng.random() < 0.15))
        shape = np.diag([radius, radius * aspect, 1])
        bends = self._bends(int(self.rng.integers(2, 6)), bending, 0.5)
        return Layer(picture, poses @ shape, bends, np.ones(self.length))

    def _limbs(self, body: np.ndarray, radius: float, rate: float) -> Iterator[Layer]:
        """Each swings about a joint on the body, or at the end of the limb before."""
        rng, tip = self.rng, None
        for _ in range(rng.integers(1, 5)):
            if tip is None or rng.random() < 0.5:
                tip = body @ self._standing(rng.normal(0, 0.25 * radius, 2), rng.uniform(0, 7))
            speed = min(0.25, rate * log_uniform(rng, 0.3, 2.5))
            turn = rng.normal(0, 0.5) + self._wander(1, speed, 0.2)[:, 0]
            joint = tip @ _poses(np.zeros((self.length, 2)), turn, np.ones(1))
            half = radius * rng.uniform(0.35, 0.8)
            along = self._standing(np.array([0.65 * half, 0]))
            yield self._part(joint @ along, half, log_uniform(rng, 0.1, 0.5), 0.1 * rate)
            tip = joint @ along @ along

    def _flickers(self, camera: np.ndarray) -> Iterator[Layer]:
        """Flames, smoke, glints and lamps, which change and go nowhere."""
        rng = self.rng
        centre, radius = (
            self.extent * rng.uniform(-0.4, 0.4, 2),
            self.reach * log_uniform(rng, 0.03, 0.5),
        )
        for _ in range(rng.integers(1, 5)):
            poses = camera @ self._standing(
                centre + rng.normal(0, radius, 2), rng.uniform(0, 7), radius
            )
            bends = self._bends(int(rng.integers(3, 12)), log_uniform(rng, 0.002, 0.08), 0.05)
            flicker = np.gradient(self._wander(1, log_uniform(rng, 0.1, 2), 0.05)[:, 0])
            picture = self._sprite(radius, log_uniform(rng, 0.01, 0.2))
            yield Layer(picture, poses, bends, (0.5 + flicker).clip(0, 1))
