"""Writing a predictor as ONNX."""

import logging
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from mmvidpred.errors import UserError, require_extra
from mmvidpred.io.files import atomic_path
from mmvidpred.models import BasePredictor
from mmvidpred.structures import MAX_HORIZON, check_range

TOLERANCE = 2e-3  # half a grey level


class _AtFixedHorizon(nn.Module):
    def __init__(self, model: BasePredictor, horizon: int) -> None:
        super().__init__()
        self.model, self.horizon = model, horizon

    def forward(self, context: Tensor, flow: Tensor | None = None) -> Tensor:
        return self.model.rollout(context, self.horizon, **({} if flow is None else {'flow': flow}))


def _example(model: BasePredictor, clips: int) -> dict[str, Tensor]:
    """Smooth patterns that drift, as a model would meet them."""
    clip, generator = model.clip, torch.Generator().manual_seed(clips)
    coarse = torch.rand(clips, clip.channels, 8, 8, generator=generator)
    frame = nn.functional.interpolate(coarse, clip.size, mode='bilinear')
    inputs = dict(context=torch.stack([frame.roll(t, -1) for t in range(clip.context)], dim=1))
    if isinstance(estimator := getattr(model, 'flow', None), nn.Module):
        inputs['flow'] = estimator(inputs['context'])
    return inputs


def export_onnx(model: BasePredictor, path: str | Path, horizon: int | None = None) -> float:
    """Export ``rollout`` of a model on the CPU, for any batch size.

    The file is written only if onnxruntime reproduces PyTorch's output, on other clips and
    another batch size than were traced. Returns the largest difference.
    """
    require_extra('onnx', 'onnxscript', 'onnxruntime')
    import onnxruntime

    horizon = model.clip.horizon if horizon is None else horizon
    check_range('horizon', horizon, 1, MAX_HORIZON)
    wrapped, traced, checked = (
        _AtFixedHorizon(model, horizon).eval(),
        _example(model, 2),
        _example(model, 3),
    )
    batch = {0: torch.export.Dim('batch', max=4096)}
    logging.getLogger('torch.onnx').setLevel(logging.ERROR)  # it misses torchvision
    with atomic_path(path) as scratch, torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter('ignore')
        torch.onnx.export(
            wrapped,
            tuple(traced.values()),
            scratch,
            input_names=list(traced),
            output_names=['future'],
            dynamic_shapes=[batch] * len(traced),
            external_data=False,
            verbose=False,
        )
        session = onnxruntime.InferenceSession(scratch, providers=['CPUExecutionProvider'])
        (output,) = session.run(None, {name: x.numpy() for name, x in checked.items()})
        difference = float(np.abs(output - wrapped(**checked).numpy()).max())
        if not difference <= TOLERANCE:
            raise UserError(f'{path}: not written: it differs from PyTorch by {difference:.2g}')
    return difference
