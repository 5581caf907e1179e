"""Ghosts: what a prediction leaves behind where something has moved away."""

import torch
from torch import Tensor

from mmvidpred.analysis.codes import Clips
from mmvidpred.models import BasePredictor

CHANGED, UNCHANGED = 0.2, 0.1  # differences in 0–1 units


def remains(context: Tensor, future: Tensor, predicted: Tensor) -> Tensor:
    """``B 2``: the contrast that a prediction keeps on vacated pixels, and all there was.

    A pixel is vacated where the last context frame differs from the truth, and the truth
    shows the clip's median, which stands for its background.
    """
    background = torch.cat([context, future], dim=1).median(dim=1, keepdim=True).values
    gone = context[:, -1:] - future
    vacated = (gone.abs() > CHANGED) & ((future - background).abs() < UNCHANGED)
    kept = ((predicted - future) * gone.sign()).clamp(min=0)
    return torch.stack([(x * vacated).flatten(1).sum(dim=1) for x in (kept, gone.abs())], dim=1)


@torch.no_grad()
def remains_of(model: BasePredictor, clips: Clips) -> Tensor:
    """:func:`remains` of each clip."""
    pairs = clips.batches(model)
    return torch.cat([remains(c, f, model.rollout(c, f.shape[1])) for c, f in pairs]).cpu()


def ghosts(model: BasePredictor, clips: Clips) -> dict:
    """The share of a departed object that stays: 0 for the truth, 1 for copying the last frame."""
    kept, whole = remains_of(model, clips).sum(dim=0).tolist()
    return dict(predicted=dict(ghost=kept / whole)) if whole else {}
