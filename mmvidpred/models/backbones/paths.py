"""Forecasting where layers go."""

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.blocks import perceptron, zeroed
from mmvidpred.models.tracked_layers import LEAST_DEVIATION
from mmvidpred.registry import MODELS
from mmvidpred.structures import Layers

# Gains that bring shares of a frame to about unit size.
PLACE_GAIN, STEP_GAIN, AREA_GAIN, DEVIATION_GAIN = 8, 32, 8, 160


def _centres(weights: Tensor) -> Tensor:
    """The centre of mass of ``... H W``, from −0.5 to 0.5 (down, right)."""
    centres = []
    for profile in (weights.sum(-1), weights.sum(-2)):
        places = torch.linspace(-0.5, 0.5, profile.shape[-1], device=weights.device)
        centres.append((profile * places).sum(-1) / (profile.sum(-1) + 1e-3))
    return torch.stack(centres, dim=-1)


@MODELS.register_module()
class PathLSTM(nn.Module):
    """Continues each layer's path from its place in the frame, its steps and its area.

    Untrained, it keeps a layer at its mean speed. It returns ``B horizon K 4``: the
    displacement from the reference frame, then its standard deviation, both (down, right) as
    shares of the frame.
    """

    def __init__(self, hidden: int = 64) -> None:
        super().__init__()
        self.embed = perceptron([5, hidden, hidden])
        self.cell = nn.LSTMCell(hidden, hidden)
        self.out = zeroed(nn.Linear(hidden, 6))

    def forward(self, layers: Layers, horizon: int) -> Tensor:
        with torch.autocast(layers.paths.device.type, enabled=False):  # 16 bits are too coarse
            weights = layers.foregrounds.abs().mean(2).flatten(0, 1)  # (B K) H W
            start, area = _centres(weights), AREA_GAIN * weights.mean((1, 2)).sqrt()[:, None]
            seen = start + rearrange(layers.paths, 'b t k yx -> t (b k) yx')
            drift = (seen[-1] - seen[0]) / (len(seen) - 1)
            least = LEAST_DEVIATION / seen.new_tensor(weights.shape[-2:])

            def embed(place: Tensor, step: Tensor) -> Tensor:
                areas = area.expand(*place.shape[:-1], 1)
                return self.embed(torch.cat([PLACE_GAIN * place, STEP_GAIN * step, areas], -1))

            *earlier, last = embed(seen[1:], seen[1:] - seen[:-1]).unbind()
            state, place, predicted = None, start, []
            for features in earlier:
                state = self.cell(features, state)
            for ahead in range(1, horizon + 1):
                state = self.cell(last, state)
                step, raw_deviation, gain = self.out(state[0]).chunk(3, dim=1)
                step = (1 + gain) * drift + step * (2 / STEP_GAIN)
                place = place + step
                last = embed(place, step)
                deviation = F.softplus(raw_deviation) * (ahead**0.5 / DEVIATION_GAIN)
                predicted.append(torch.cat([place - start, least + deviation], dim=1))
            return rearrange(predicted, 't (b k) c -> b t k c', k=layers.paths.shape[2])
