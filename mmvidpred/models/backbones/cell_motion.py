"""Where each cell of the last frame will go."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mmvidpred.models.backbones.unet import UNet
from mmvidpred.models.blocks import box_blur, repeated, warp, zeroed
from mmvidpred.models.camera import affine_flow
from mmvidpred.models.history import Evidence
from mmvidpred.registry import MODELS

MAX_PRIORITY = 6  # a cell in front outweighs one behind by up to e to twice this


@dataclass
class CellMotion:
    """All that is forecast once for a context, whatever the horizon. Maps are ``B ... h w``.

    Attributes:
        camera: ``B horizon 2 3``, its velocity in each step that was learned.
        summary: ``B S``, of the camera's motion.
        hidden: The network's last features, from which each step's weights are read.
        own: ``B K 2 h w``, past velocities without the share that is the camera's.
        follows: That share, in 0–1.
        moves: 0 where a cell's own velocities are noise.
        speed: Of what is nearby; it scales free corrections, so that a still scene gets none.
        neighbour: The offset of the cell whose motion to take, which sharpens the flow's edges.
        confidence: Its weight in the mean motion nearby.
        smoothing: That mean's share in its own motion.
        priority: Its weight where several cells land in one.
        features: For the renderer.
        colours: ``B 9 h w``: the cell's now, a frame before, and its mean over the context.
        plate: What earlier frames showed behind the things that move.
    """

    camera: Tensor
    summary: Tensor
    hidden: Tensor
    own: Tensor
    follows: Tensor
    moves: Tensor
    speed: Tensor
    neighbour: Tensor
    confidence: Tensor
    smoothing: Tensor
    priority: Tensor
    features: Tensor
    colours: Tensor
    plate: Tensor

    def repeated(self, times: int) -> CellMotion:
        """With each clip several times in a row, to draw as many steps at once."""
        return CellMotion(**{name: repeated(value, times) for name, value in vars(self).items()})


@MODELS.register_module()
class CellForecaster(nn.Module):
    """Forecasts a cell's motion as the camera's, plus a weighted sum of its own past velocities.

    A U-Net chooses the weights. As it never outputs a velocity itself, it is as exact for a
    tenth of a pixel as for fifty.

    Args:
        features: Channels that it hands to the renderer.
    """

    def __init__(
        self,
        flows: int,
        horizon: int,
        summary: int,
        widths: Sequence[int] = (24, 48, 64, 96),
        depth: int = 1,
        features: int = 10,
    ) -> None:
        super().__init__()
        self.features, self.outputs = features, [5, 2, flows, features]
        self.unet = UNet(Evidence.count_maps(flows), summary + 3 * flows, widths, depth)
        self.head = nn.Conv2d(widths[0], sum(self.outputs), 1)
        self.steps = zeroed(nn.Embedding(horizon, (flows + 2) * (widths[0] + 1)))
        with torch.no_grad():
            for parameter in self.head.parameters():
                parameter[:-features] = 0

    def forward(self, evidence: Evidence, camera: Tensor, summary: Tensor) -> CellMotion:
        hidden = self.unet(evidence.maps, torch.cat([summary, evidence.trust], dim=1))
        gates, neighbour, ages, features = (
            self.head(hidden).float().contiguous().split(self.outputs, 1)
        )
        follows, moves, confidence, smoothing, priority = gates.split(1, dim=1)
        follows = (1.2 * (follows + 2).sigmoid()).clamp(max=1)
        own = evidence.velocities - follows[:, None] * evidence.camera_velocities
        speed = box_blur(own[:, :2].abs().mean(dim=(1, 2))[:, None], 4)
        plate = (ages.softmax(dim=1)[:, :, None] * evidence.steadied).sum(dim=1)
        return CellMotion(
            camera=camera,
            summary=summary,
            hidden=hidden,
            own=own,
            follows=follows,
            moves=(2 * moves + 1).sigmoid(),
            speed=speed,
            neighbour=2 * neighbour,
            confidence=(2 * confidence - 2).sigmoid() + 1e-3,
            smoothing=(2 * smoothing - 1).sigmoid(),
            priority=(MAX_PRIORITY * (priority / 2).tanh()).exp(),
            features=features,
            colours=evidence.colours,
            plate=plate,
        )

    def displace(self, motion: CellMotion, steps: Tensor) -> tuple[Tensor, Tensor]:
        """The displacement ``B 2 h w`` of each cell, and the camera's alone.

        Args:
            steps: ``B horizon``, how often each learned step has been taken.
        """
        size, flows = motion.own.shape[-2:], motion.own.shape[1]
        camera = affine_flow((steps[..., None, None] * motion.camera).sum(dim=1), size)
        kernel = (steps[..., None] * self.steps.weight).sum(dim=1).unflatten(1, (flows + 2, -1))
        weights = (kernel[..., 1:] @ motion.hidden.flatten(2)).float() + kernel[..., :1]
        weights, free = (weights / 2).unflatten(2, size).split([flows, 2], dim=1)
        own = (weights[:, :, None] * motion.own).sum(dim=1) + free * (motion.speed + 0.02)
        own = motion.moves * (own + steps.sum(dim=1)[:, None, None, None] * motion.own[:, 0])
        own = warp(own + (motion.follows - 1) * camera, motion.neighbour[:, None])[:, 0]
        sums = box_blur(torch.cat([own * motion.confidence, motion.confidence], dim=1), 4)
        return camera + own.lerp(sums[:, :2] / sums[:, 2:], motion.smoothing), camera
