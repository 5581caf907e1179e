"""Decoding true motion codes: with a clip's own content, or another's."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mmvidpred.analysis.codes import Clips, require_codes
from mmvidpred.evaluation.baselines import BASELINES
from mmvidpred.evaluation.frame_metrics import score_beside, summarize
from mmvidpred.io.pixels import to_uint8
from mmvidpred.io.writing import write_image
from mmvidpred.models import DisentangledPredictor
from mmvidpred.visualization.drawing import grid, sheet_row, spread
from mmvidpred.visualization.plots import plot_horizon_curves

EXAMPLES = 3


def _rows(label: str, context: Tensor, future: Tensor) -> list[list[np.ndarray]]:
    pairs = zip(to_uint8(context[:, -1]), to_uint8(future), strict=True)
    return [sheet_row(label, *pair) for pair in pairs]


def _interleave(*groups: list) -> np.ndarray:
    return grid([row for rows in zip(*groups, strict=True) for row in rows])


@torch.no_grad()
def reproduction(model: DisentangledPredictor, clips: Clips, out_dir: Path) -> dict:
    """Score frames decoded from their own motion codes, beside the prediction.

    Reproduction sees its targets, so it is the best that any forecast of the codes could do.
    """
    require_codes(model)
    scores = []
    for context, future in clips.batches(model):
        reproduced = model.render(context, model.encode_motion(context, future))
        batches = context, future, reproduced, model.rollout(context, future.shape[1])
        for seen, truth, *outputs in zip(*(x.cpu().numpy() for x in batches), strict=True):
            scores.append(score_beside(list(BASELINES), outputs, seen, truth))
    names = 'reproduction (sees the target)', 'prediction', *BASELINES
    report = dict(zip(names, map(summarize, np.stack(scores, axis=1)), strict=True))
    drawn = {name: row['per_frame'] for name, row in report.items() if name != 'black'}
    write_image(out_dir / 'reproduction_curves.png', plot_horizon_curves(drawn))

    context, future = clips.floats(spread(len(clips), EXAMPLES), model)
    reproduced = model.render(context, model.encode_motion(context, future))
    sheet = _interleave(_rows('truth', context, future), _rows('reproduced', context, reproduced))
    write_image(out_dir / 'reproduction.png', sheet)
    return report


@torch.no_grad()
def swaps(model: DisentangledPredictor, clips: Clips, out_dir: Path) -> dict:
    """Draw one clip's content moving with another's motion."""
    require_codes(model)
    chosen = spread(len(clips), EXAMPLES)
    donors = chosen[1:] + chosen[:1]
    context, _ = clips.floats(chosen, model)
    donor = clips.floats(donors, model)
    swapped = model.render(context, model.encode_motion(*donor))
    sheet = _interleave(_rows('motion of', *donor), _rows('swapped', context, swapped))
    write_image(out_dir / 'swaps.png', sheet)
    return {
        f'row {2 * i + 2}': dict(content_clip=a, motion_clip=b)
        for i, (a, b) in enumerate(zip(chosen, donors, strict=True))
    }
