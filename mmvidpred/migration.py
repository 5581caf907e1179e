"""Bringing the model configs of earlier releases up to date."""

from typing import Any

_RENAMED_TYPES = {'FoldedEncoder': 'PatchEncoder', 'FoldedDecoder': 'PatchDecoder'}
_HAD_FOLD = ('PatchEncoder', 'DCGANEncoder', 'PatchCritic', 'ConvLSTM', 'MCNet', 'SimVP')

# Format 1 stored only what a config set. These are the values that it left to the constructors,
# and for arguments that came later, those that keep its behaviour.
_CLIP = dict(stride=1, precision='float32', tracker=None)
_VECTOR_DECODER = dict(widths=[128, 64, 32, 16], hidden=1024, init_std=1e-4)
_WARPING = dict(connection=None, dilations=[1, 2], reach=12.0)
_FORMAT_1_DEFAULTS: dict[str, dict[str, Any]] = {
    'MSNet': dict(_CLIP, offsets=None, targets=1, content_frames=2),
    'SEENet': dict(
        _CLIP,
        flow_scale=8.0,
        accumulate=False,
        targets=None,
        content_frames=1,
        tracer=None,
        autoencode_flow=False,
        shuffled='all',
    ),
    'DrNet': dict(_CLIP, targets=1),
    'MCNet': dict(
        _CLIP,
        widths=[64, 128, 256],
        motion_kernels=[5, 5, 7],
        content_depths=[2, 2, 3],
        train_horizon=10,
        patch_size=1,
        residual=False,
    ),
    'ConvLSTM': dict(_CLIP, widths=[128] * 4, kernel=5, patch_size=4, residual=False),
    'SimVP': dict(_CLIP, width=64, depth=4, patch_size=1, residual=False),
    'CopyLast': _CLIP,
    'ActionClassifier': dict(stride=1, precision='float32', label='action'),
    'VectorEncoder': dict(widths=[16, 32, 64, 128], hidden=1024, code_channels=128, init_std=1e-4),
    'BlockEncoder': dict(widths=[32, 64, 128, 128], group_norm=True, normalize=False),
    'PatchEncoder': dict(
        widths=[32, 64], code_channels=16, patch_size=4, dilations=[1], normalize=False
    ),
    'DCGANEncoder': dict(widths=[64, 128, 256, 512], patch_size=1),
    'ConvLSTMForecaster': dict(widths=[64, 64], residual=False),
    'WindowLSTM': dict(hidden=64, layers=2),
    'PoseLSTM': dict(hidden=256, layers=2),
    'PathLSTM': dict(hidden=64),
    'GSTATranslator': dict(width=512, depth=8, expansion=8, drop_path=0.0),
    'LayerTracker': dict(layers=1, max_speed=0.09),
    'VectorDecoder': _VECTOR_DECODER,
    'PatchDecoder': dict(width=64),
    'FusionGenerator': dict(_VECTOR_DECODER, fused=128),
    'BlockGenerator': dict(connection=None, group_norm=True),
    'WarpingGenerator': _WARPING,
    'LayeredGenerator': _WARPING,
    'DCGANGenerator': dict(residual=False),
    'FrameCritic': dict(
        widths=[16, 32, 64, 128], kernel=3, norm='instance', norm_first=True, init_std=1e-4
    ),
    'PatchCritic': dict(widths=[64, 128, 256], patch_size=1),
    'CodeCritic': dict(widths=[256, 256], slope=0.2, grid=None),
    'ShuffleCritic': dict(hidden=64, layers=2, grid=None),
    'AdversarialLoss': dict(smoothing=0.0),
    'ConsistencyLoss': dict(margin=1.0),
    'LogMSELoss': dict(floor=1e-4, patch=None),
    'DISFlow': dict(finest_scale=0, smooth=True),
}


def migrate_model(value: Any, from_format_1: bool = False) -> Any:
    """A model config under today's names; a stored one of format 1 also gains its defaults."""
    if not isinstance(value, dict) or value.get('_scope_') not in (None, 'mmvidpred'):
        return value
    cfg = {key: migrate_model(item, from_format_1) for key, item in value.items()}
    if not isinstance(cfg.get('type'), str):
        return cfg
    kind = cfg['type'].removeprefix('mmvidpred.')
    if kind in _RENAMED_TYPES:
        cfg['type'] = cfg['type'].replace(kind, kind := _RENAMED_TYPES[kind])
    if kind in _HAD_FOLD and 'fold' in cfg:
        cfg['patch_size'] = cfg.pop('fold')
    return {**_FORMAT_1_DEFAULTS.get(kind, {}), **cfg} if from_format_1 else cfg
