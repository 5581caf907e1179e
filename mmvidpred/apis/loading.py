"""From a weight file to a model that is ready to use."""

from pathlib import Path
from typing import Any

from mmengine.config import Config

from mmvidpred.config import load_config
from mmvidpred.errors import UserError
from mmvidpred.hardware import choose_device, choose_dtype, use_channels_last
from mmvidpred.io.weights import load_strictly, read_weights
from mmvidpred.migration import migrate_model
from mmvidpred.models import BasePredictor
from mmvidpred.models.building import build_part
from mmvidpred.models.spec import build_stored, spec_for_weights
from mmvidpred.zoo import locate_weights


def init_model(
    name_or_file: str | Path, device: str = 'cpu', config: str | Path | Config | None = None
) -> Any:
    """Load a frozen model in eval mode, ready for ``rollout(context, horizon)``.

    Args:
        name_or_file: A weight file, a checkpoint, or the name of a shipped model.
        config: Build the model from this, not from the file's own description. It is needed
            only where ``custom_imports`` must register another project's parts.
    """
    path = locate_weights(name_or_file)
    weights = read_weights(path)
    if config is None:
        model: Any = build_stored(weights.model, weights.tensors, path)
    else:
        cfg = config if isinstance(config, Config) else load_config(config)
        model = build_part(spec_for_weights(migrate_model(cfg.model), weights.model, path))
    load_strictly(model, weights.tensors, path)
    model.to(choose_device(device)).eval().requires_grad_(False)
    use_channels_last(model, choose_dtype(model.precision, model.data_preprocessor.device))
    return model


def require_video(model: BasePredictor) -> None:
    if model.fields:
        raise UserError('this takes a model of video, not one of physical fields')


def init_predictor(
    name_or_file: str | Path, device: str = 'cpu', config: Any = None
) -> BasePredictor:
    """:func:`init_model`, for callers that need frames from it."""
    model = init_model(name_or_file, device, config)
    if not isinstance(model, BasePredictor):
        raise UserError(f'{name_or_file}: {type(model).__name__} does not predict frames')
    return model
