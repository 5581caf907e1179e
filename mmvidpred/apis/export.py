"""Writing a predictor as ONNX."""

import json
import logging
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.export import Dim

from mmvidpred.errors import UserError, require_extra
from mmvidpred.io.files import atomic_path
from mmvidpred.models import BasePredictor
from mmvidpred.models.fields import DEVIATIONS
from mmvidpred.models.flow.base import FlowEstimator
from mmvidpred.models.flow.coarse import GRID_MULTIPLE
from mmvidpred.structures import MAX_HORIZON, check_range

TOLERANCE = 2e-3  # half a grey level
TRACED_SIZE, CHECKED_SIZE = (150, 226), (123, 97)  # of a model that takes any


class _AtFixedHorizon(nn.Module):
    def __init__(self, model: BasePredictor, horizon: int) -> None:
        super().__init__()
        self.model, self.horizon = model, horizon

    def forward(self, context: Tensor, flow: Tensor | None = None) -> Tensor:
        return self.model.rollout(context, self.horizon, **({} if flow is None else {'flow': flow}))


def _estimator(model: BasePredictor) -> FlowEstimator | None:
    estimator = getattr(model, 'flow', None)
    return estimator if isinstance(estimator, FlowEstimator) else None


def _example(model: BasePredictor, clips: int, size: tuple[int, int]) -> dict[str, Tensor]:
    """Smooth patterns that drift, as a model would meet them."""
    clip, generator = model.clip, torch.Generator().manual_seed(clips)
    coarse = torch.rand(clips, clip.channels, 8, 8, generator=generator)
    frame = nn.functional.interpolate(coarse, size, mode='bilinear')
    if model.fields:
        frame = model.fields.decode(frame[:, None], frame[:, None])[:, 0]
    inputs = dict(context=torch.stack([frame.roll(t, -1) for t in range(clip.context)], dim=1))
    if estimator := _estimator(model):
        inputs['flow'] = estimator(inputs['context'])
    return inputs


def _free_axes(model: BasePredictor) -> dict[str, dict]:
    batch = {0: Dim('batch', max=4096)}
    if not model.any_size:
        return dict(context=batch, flow=batch)
    rows, columns = (GRID_MULTIPLE * Dim(name, min=2) for name in ('down', 'across'))
    return dict(
        context={**batch, 3: Dim('height'), 4: Dim('width')}, flow={**batch, 3: rows, 4: columns}
    )


def _spans(model: BasePredictor) -> np.ndarray:
    """Of each channel, what corresponds to a picture's range."""
    return DEVIATIONS * np.reshape(model.fields.std, (-1, 1, 1)) if model.fields else np.ones(1)


def _metadata(model: BasePredictor, horizon: int) -> dict[str, str]:
    """What a program must know to feed the graph, each value as JSON."""
    facts = dict(asdict(model.clip), horizon=horizon, value_range=[0, 1], layout='B T C H W')
    if model.any_size:
        facts['size'] = None
    if model.fields:
        facts.update(size=model.fields.size, value_range=None)  # the data's own units
    if estimator := _estimator(model):
        facts['flow'] = estimator.identity()
    return {name: json.dumps(value) for name, value in facts.items()}


def export_onnx(model: BasePredictor, path: str | Path, horizon: int | None = None) -> float:
    """Export ``rollout`` of a model on the CPU, for any batch size, and any frame size it takes.

    The file is written only if onnxruntime reproduces PyTorch's output, on other clips and
    at other sizes than were traced. Returns the largest difference.
    """
    require_extra('onnx', 'onnxscript', 'onnxruntime')
    import onnxruntime

    horizon = model.clip.horizon if horizon is None else horizon
    check_range('horizon', horizon, 1, MAX_HORIZON)
    own = (model.fields or model.clip).size
    sizes = (TRACED_SIZE, CHECKED_SIZE) if model.any_size else (own, own)
    traced, checked = _example(model, 2, sizes[0]), _example(model, 3, sizes[1])
    wrapped, axes = _AtFixedHorizon(model, horizon).eval(), _free_axes(model)
    logging.getLogger('torch.onnx').setLevel(logging.ERROR)  # it misses torchvision
    with atomic_path(path) as scratch, torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter('ignore')
        program = torch.onnx.export(
            wrapped,
            tuple(traced.values()),
            input_names=list(traced),
            output_names=['future'],
            dynamic_shapes=[axes[name] for name in traced],
            verbose=False,
        )
        assert program is not None
        program.model.metadata_props.update(_metadata(model, horizon))
        program.save(scratch, external_data=False)
        session = onnxruntime.InferenceSession(scratch, providers=['CPUExecutionProvider'])
        (output,) = session.run(None, {name: x.numpy() for name, x in checked.items()})
        difference = float((np.abs(output - wrapped(**checked).numpy()) / _spans(model)).max())
        if not difference <= TOLERANCE:
            raise UserError(f'{path}: not written: it differs from PyTorch by {difference:.2g}')
    return difference
