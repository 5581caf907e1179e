"""The camera's motion, as the affine flow that most of a frame shares."""

from collections.abc import Sequence

import torch
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.blocks import perceptron, spanning, zeroed
from mmvidpred.registry import MODELS

SPACING = 4  # cells between those that the fit reads
TOLERANCES = (1.0, 0.4, 0.15, 0.08, 0.05)  # in cells; each round of the fit is stricter


def _basis(size: Sequence[int], device: torch.device) -> Tensor:
    """``3 h w``: one, and the place across and down from -1 to 1."""
    down, across = (spanning(side, device) for side in size)
    down, across = torch.meshgrid(down, across, indexing='ij')
    return torch.stack([torch.ones_like(down), across, down])


def affine_flow(camera: Tensor, size: Sequence[int]) -> Tensor:
    """``... 2 h w`` from ``... 2 3``."""
    with torch.autocast(camera.device.type, enabled=False):
        return (camera @ _basis(size, camera.device).flatten(1)).unflatten(-1, tuple(size))


def _inverse(matrices: Tensor) -> Tensor:
    """Of symmetric ``... 3 3``, by cofactors, as ONNX has no solver."""
    second, third = matrices.roll(-1, -2), matrices.roll(-2, -2)
    cofactors = second.roll(-1, -1) * third.roll(-2, -1) - second.roll(-2, -1) * third.roll(-1, -1)
    return cofactors / (matrices * cofactors)[..., :1, :].sum(dim=-1, keepdim=True)


def fit_camera(flow: Tensor, colours: Tensor) -> Tensor:
    """Fit ``B K 2 3`` to flow ``B K 2 h w``, by reweighted least squares from a standstill.

    Cells count by their texture, since the flow of a plain surface is a guess.
    """

    def spaced(maps: Tensor, down: int = 0, across: int = 0) -> Tensor:
        return maps[..., 1 + down :: SPACING, 1 + across :: SPACING].flatten(-2)

    edges = (spaced(colours, 1, 0) - spaced(colours)).abs() + (
        spaced(colours, 0, 1) - spaced(colours)
    ).abs()
    texture = edges.mean(dim=2, keepdim=True).clamp(1e-3, 0.04)
    basis, flow = spaced(_basis(flow.shape[-2:], flow.device)), spaced(flow)
    ridge, residual = 1e-4 * torch.eye(3, device=flow.device), flow
    with torch.autocast(flow.device.type, enabled=False):
        for tolerance in TOLERANCES:
            weights = texture / (residual.square().sum(dim=2, keepdim=True) + tolerance**2)
            weighted = basis * (weights / weights.sum(dim=-1, keepdim=True))
            camera = flow @ weighted.mT @ _inverse(weighted @ basis.T + ridge)
            residual = flow - camera @ basis
    return camera


@MODELS.register_module()
class CameraForecaster(nn.Module):
    """Forecasts each of the camera's six numbers as a weighted sum of its own past values.

    It reads the weights from the shape of those values: a steady pan goes on, and a shake dies.
    """

    def __init__(self, flows: int, horizon: int, width: int = 96, summary: int = 16) -> None:
        super().__init__()
        self.summary_width = summary
        self.each = perceptron([4 * flows + 2, width, width])
        self.together = perceptron([2 * width, width, width])
        self.weights = zeroed(nn.Linear(width, horizon * flows))
        self.summary = nn.Linear(width, summary)

    def forward(self, camera: Tensor, trust: Tensor) -> tuple[Tensor, Tensor]:
        """Velocities ``B horizon 2 3`` from ``B K 2 3``, and ``B summary`` about the shot."""
        series = rearrange(camera, 'b k xy term -> b (xy term) k')
        speed = (series.square().mean(dim=-1, keepdim=True) + 1e-5).sqrt()
        sign = series[..., :2].sum(dim=-1, keepdim=True).div(0.01 * speed).tanh()
        is_shift = (
            (torch.arange(6, device=camera.device) % 3 == 0).float()[:, None].expand_as(speed)
        )
        shared = trust[:, None].expand(-1, 6, -1)
        with torch.autocast(camera.device.type, enabled=False):
            x = self.each(
                torch.cat([sign * series / speed, speed.log() / 2 + 1, is_shift, shared], -1)
            )
            x = x + self.together(torch.cat([x, x.mean(dim=1, keepdim=True).expand_as(x)], dim=-1))
            weights = self.weights(x).unflatten(-1, (-1, series.shape[-1]))
            future = (weights @ series[..., None])[..., 0] + 0.8 * series[..., :1]
            return rearrange(future, 'b (xy term) t -> b t xy term', xy=2), self.summary(
                x.mean(dim=1)
            )
