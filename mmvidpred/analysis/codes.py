"""The clips that an analysis looks at, and their codes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from torch import Tensor
from torch.utils.data import default_collate

from mmvidpred.config import datasets_of
from mmvidpred.datasets.bouncing import BouncingDigits
from mmvidpred.errors import UserError, check_names
from mmvidpred.models import DisentangledPredictor
from mmvidpred.models.disentangled import motion_codes
from mmvidpred.registry import DATASETS

MOTION_STEPS = 4
BATCH = 8


@dataclass
class Clips:
    """Clips in uint8 ``N T C H W``, with a video and labels for each."""

    context: Tensor
    future: Tensor
    videos: np.ndarray
    labels: dict[str, np.ndarray]
    protocol: list[dict]

    def __len__(self) -> int:
        return len(self.context)

    def floats(self, indices: Any, model: Any) -> tuple[Tensor, Tensor]:
        """The context and future of some clips, in 0–1 on a model's device."""
        device = model.data_preprocessor.device
        return self.context[indices].to(device) / 255, self.future[indices].to(device) / 255

    def batches(self, model: Any) -> Iterator[tuple[Tensor, Tensor]]:
        return (self.floats(slice(i, i + BATCH), model) for i in range(0, len(self), BATCH))


@dataclass
class Codes:
    """One flat ``content`` and ``motion`` code for each of ``clips``."""

    clips: Clips
    kinds: dict[str, np.ndarray]


def load_clips(
    cfg: Config, splits: Sequence[str] = ('test',), most: int = 512, one_digit: bool = False
) -> Clips:
    """Load up to ``most`` clips, evenly spread over a config's splits, all cut as for testing.

    Args:
        one_digit: Generate clips of a single digit, so that the labels describe all of it.
    """
    configs = datasets_of(cfg)
    check_names('split', splits, configs)
    items, protocol, videos = [], [], []
    for split in splits:
        settings: dict[str, Any] = dict(
            configs[split], pipeline=[], flow=None, max_clips=max(1, most // len(splits))
        )
        if one_digit and issubclass(DATASETS.get(settings['type']), BouncingDigits):
            settings['digits'] = 1
        if 'horizon' in settings:  # some train on shorter clips
            settings['horizon'] = cfg.model.horizon
        dataset = DATASETS.build(settings)
        own = [dataset[index] for index in range(len(dataset))]
        items += own
        videos += [f'{split} {item["video_id"]}' for item in own]
        protocol.append(dataset.metainfo)
    batch = default_collate(items)
    labels = {name: values.numpy() for name, values in batch['labels'].items()}
    return Clips(batch['inputs'], batch['gt_future'], np.array(videos), labels, protocol)


def require_codes(model: Any) -> None:
    if not isinstance(model, DisentangledPredictor):
        raise UserError(f'{type(model).__name__} has no content and motion codes to analyse')


@torch.no_grad()
def encode(model: DisentangledPredictor, clips: Clips) -> Codes:
    """Content is the context's code; motion the mean code of the first four future frames."""
    require_codes(model)
    found = defaultdict(list)
    for context, future in clips.batches(model):
        found['content'].append(model.encode_content(context)[-1])
        found['motion'].append(
            motion_codes(model.encode_motion(context, future[:, :MOTION_STEPS])).mean(dim=1)
        )
    return Codes(clips, {k: torch.cat(v).flatten(1).cpu().numpy() for k, v in found.items()})


def require_labels(clips: Clips) -> dict[str, np.ndarray]:
    """The labels that differ among the clips."""
    varied = {name: v for name, v in clips.labels.items() if len(np.unique(v)) > 1}
    if not varied:
        raise UserError('this analysis needs labelled clips of two classes or more; add --splits')
    return varied
