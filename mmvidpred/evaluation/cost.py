"""What a prediction costs, whatever the machine."""

from typing import Any

import torch
from torch.utils.flop_counter import FlopCounterMode

from mmvidpred.structures import ClipSpec


@torch.no_grad()
def count_cost(model: Any, clip: ClipSpec) -> dict[str, float]:
    """All ``parameters``, and the ``gmac`` of one clip's convolutions and matrix products."""
    device = model.data_preprocessor.device
    context = torch.zeros(1, clip.context, clip.channels, *clip.size, device=device)
    with FlopCounterMode(display=False) as counter:
        model.eval().rollout(context, clip.horizon)
    parameters = sum(parameter.numel() for parameter in model.parameters())
    return dict(parameters=parameters, gmac=counter.get_total_flops() / 2e9)
