"""MMFlow's own PWC-Net (Sun et al., 2018). No other file imports MMFlow."""

import hashlib
import re
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from mmengine.config import Config
from mmengine.registry import DefaultScope
from torch import Tensor, nn

from mmvidpred.errors import UserError
from mmvidpred.io.download import download
from mmvidpred.io.files import cache_dir
from mmvidpred.io.weights import load_strictly, read_tensors
from mmvidpred.models.blocks import resize
from mmvidpred.models.flow.base import FlowEstimator
from mmvidpred.models.flow.correlation import Correlation
from mmvidpred.registry import MODELS

SIDE_MULTIPLE = 64
_ADVICE = (
    'PWC-Net cannot run without its weights: set model.flow.checkpoint to a path or URL, or '
    'use a _dis config (seenet_kth_dis.py, seenet_mmnist_dis.py), whose flow needs none'
)


def build_network() -> Any:
    """Build PWC-Net, untrained, from the config that MMFlow ships."""
    if 'mmflow.models' not in sys.modules and not find_spec('mmcv._ext'):
        # mmflow.models imports two operators that mmcv-lite lacks; PWC-Net needs only one.
        operators = ModuleType('mmcv.ops')
        operators.__dict__.update(Correlation=Correlation, DeformConv2d=None)
        sys.modules['mmcv.ops'] = operators
        try:
            import_module('mmflow.models')
        finally:
            del sys.modules['mmcv.ops']
    root = Path(import_module('mmflow').__path__[0])
    cfg = Config.fromfile(root / '.mim/configs/_base_/models/pwcnet.py').model
    with DefaultScope.overwrite_default_scope('mmflow'):
        network = import_module('mmflow.registry').MODELS.build(dict(cfg, init_cfg=None))
    for block in network.modules():
        steps = getattr(block, 'corr_block', None)
        if isinstance(steps, list) and not isinstance(steps[0], Correlation):
            steps[0] = Correlation(cfg.decoder.corr_cfg.max_displacement, compiled=steps[0])
    return network


@MODELS.register_module()
class PWCNet(FlowEstimator):
    """A frozen PWC-Net. Its weights are saved with the model that owns it.

    Args:
        checkpoint: Path or URL of MMFlow's weights. With None it refuses to run until
            the owning model's weights are loaded.
    """

    is_learned = True

    def __init__(self, checkpoint: str | None = None) -> None:
        super().__init__()
        self.network = build_network().requires_grad_(False)
        self.has_weights = False
        self.network.register_load_state_dict_post_hook(self._note_loaded)
        if checkpoint is not None:
            try:
                self._load(str(checkpoint))
            except UserError as error:
                raise UserError(f'{error}. {_ADVICE}') from error

    def _load(self, source: str) -> None:
        if not re.match(r'https?://', source):
            return self._load_file(Path(source))
        folder = cache_dir() / 'weights' / hashlib.sha256(source.encode()).hexdigest()[:16]
        download(source, folder / 'pwcnet.pth', verify=self._load_file)

    def _load_file(self, path: Path) -> None:
        content = read_tensors(path)
        load_strictly(self.network, content.get('state_dict', content), path)

    def _note_loaded(
        self, network: nn.Module, outcome: nn.modules.module._IncompatibleKeys
    ) -> None:
        self.has_weights = self.has_weights or not outcome.missing_keys

    def _require_weights(self) -> None:
        if not self.has_weights:
            raise UserError(_ADVICE)

    def identity(self) -> str:
        self._require_weights()
        digest = hashlib.sha256()
        for tensor in self.network.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
        return f'PWC-Net {digest.hexdigest()}'

    def estimate(self, frames: Tensor) -> Tensor:
        self._require_weights()
        height, width = frames.shape[-2:]
        working = [-(-side // SIDE_MULTIPLE) * SIDE_MULTIPLE for side in (height, width)]
        bgr = resize(frames, working).expand(-1, 3, -1, -1).flip(1)
        encoder, decoder = self.network.encoder, self.network.decoder
        pyramid = encoder(bgr)  # each frame once, though it belongs to two pairs
        levels = decoder(
            {level: maps[:-1] for level, maps in pyramid.items()},
            {level: maps[1:] for level, maps in pyramid.items()},
        )
        flow = resize(levels[decoder.end_level], (height, width)) * decoder.flow_div
        gain = torch.tensor([width / working[1], height / working[0]], device=flow.device)
        return flow * gain[:, None, None]
