"""Forecasting where layers go."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmvidpred.models.blocks import perceptron, zeroed
from mmvidpred.registry import MODELS
from mmvidpred.structures import Layers

# Gains that bring shares of a frame to about unit size.
PLACE_GAIN, STEP_GAIN, BULK_GAIN, SPREAD_GAIN = 8, 32, 8, 160
LEAST_SPREAD = 0.25  # pixels; positions are whole numbers


def _centres(weights: Tensor) -> Tensor:
    """The centre of mass of ``... H W``, from −0.5 to 0.5 (down, right)."""
    centres = []
    for profile in (weights.sum(-1), weights.sum(-2)):
        places = torch.linspace(-0.5, 0.5, profile.shape[-1], device=weights.device)
        centres.append((profile * places).sum(-1) / (profile.sum(-1) + 1e-3))
    return torch.stack(centres, dim=-1)


@MODELS.register_module()
class PathLSTM(nn.Module):
    """Continues each layer's path from its place in the frame, its steps and its bulk.

    Untrained, it keeps a layer at its mean speed. It returns ``B horizon K 4``: the
    displacement from the reference frame, then how unsure that is, both (down, right) as
    shares of the frame.
    """

    def __init__(self, hidden: int = 64) -> None:
        super().__init__()
        self.embed = perceptron([5, hidden, hidden])
        self.cell = nn.LSTMCell(hidden, hidden)
        self.out = zeroed(nn.Linear(hidden, 6))

    def forward(self, layers: Layers, horizon: int) -> Tensor:
        with torch.autocast(layers.paths.device.type, enabled=False):  # fractions of a pixel
            weights = layers.cores.abs().mean(2).flatten(0, 1)  # (B K) H W
            start, bulk = _centres(weights), BULK_GAIN * weights.mean((1, 2)).sqrt()[:, None]
            seen = start + layers.paths.transpose(0, 1).flatten(1, 2)  # T (B K) 2
            drift = (seen[-1] - seen[0]) / (len(seen) - 1)
            least = LEAST_SPREAD / seen.new_tensor(weights.shape[-2:])

            def embed(place: Tensor, step: Tensor) -> Tensor:
                bulks = bulk.expand(*place.shape[:-1], 1)
                return self.embed(torch.cat([PLACE_GAIN * place, STEP_GAIN * step, bulks], -1))

            *earlier, last = embed(seen[1:], seen[1:] - seen[:-1]).unbind()
            state, place, predicted = None, start, []
            for features in earlier:
                state = self.cell(features, state)
            for ahead in range(1, horizon + 1):
                state = self.cell(last, state)
                step, doubt, gain = self.out(state[0]).chunk(3, dim=1)
                step = (1 + gain) * drift + step * (2 / STEP_GAIN)
                place = place + step
                last = embed(place, step)
                spread = F.softplus(doubt) * (ahead**0.5 / SPREAD_GAIN)
                predicted.append(torch.cat([place - start, least + spread], dim=1))
            return torch.stack(predicted, 1).unflatten(0, layers.cores.shape[:2]).transpose(1, 2)
