"""What every dataset of clips shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from einops import rearrange
from mmengine.dataset import pseudo_collate
from torch.utils.data import Dataset, default_collate

from mmvidpred.errors import counted
from mmvidpred.registry import FUNCTIONS, MODELS, TRANSFORMS
from mmvidpred.structures import ClipSpec


@FUNCTIONS.register_module()
def collate_clips(items: list[dict], _scope_: str | None = None) -> dict:
    """Stack the tensors of items, and list their numbers, which cross processes faster so.

    mmengine passes ``_scope_`` on when another project inherits our config.
    """
    batch = pseudo_collate(items)
    for key in ('inputs', 'gt_future', 'flow'):
        if key in batch:
            batch[key] = default_collate(batch[key])
    return batch


def describe_split(split: str, videos: int | None, clips: int) -> str:
    of_videos = '' if videos is None else f'{counted(videos, "video")}, '
    return f'{split}: {of_videos}{counted(clips, "clip")}'


class ClipDataset(Dataset, ABC):
    """Loads a clip, transforms it, and splits it into context and future.

    An item holds ``inputs`` (the context) and ``gt_future``, both uint8 ``T C H W``, with
    ``video_id``, ``seed``, ``labels`` and, given an estimator, ``flow``.

    Args:
        pipeline: Transforms of ``frames`` (uint8 ``T H W C``) and ``flow`` (``T-1 2 H W``).
        flow: Config of a flow estimator.
        max_clips: Keep at most this many clips, evenly spread.
        device: Where a flow network fills the cache.

    Attributes:
        files: Those that it reads, and that no output may overwrite.
        is_field: Its frames are floats in their own units, and not uint8 pictures.
    """

    is_field = False

    def __init__(
        self,
        context: int,
        horizon: int,
        size: int | Sequence[int],
        channels: int,
        stride: int = 1,
        pipeline: Sequence[dict] = (),
        flow: dict | None = None,
        max_clips: int | None = None,
        device: str | None = None,
    ) -> None:
        self.clip = ClipSpec.of(context, horizon, size, channels, stride, self.is_field)
        self.pipeline = [TRANSFORMS.build(transform) for transform in pipeline]
        self.flow = MODELS.build(flow) if flow else None
        self.max_clips, self.device = max_clips, device
        self.files: list[Path] = []

    @abstractmethod
    def count_clips(self) -> int: ...

    @abstractmethod
    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        """Return ``frames``, ``video_id``, ``labels`` and any stored ``flow``.

        ``seed`` is new for every draw in training, and None otherwise.
        """

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The ``data`` by name, whether it is ``complete``, and how clips were cut."""

    @property
    def metainfo(self) -> dict[str, Any]:
        """The protocol that every score is reported with."""
        return {**self.describe(), **asdict(self.clip), 'clips_available': self.count_clips()}

    def summarize(self) -> str:
        """For the log: what the split holds and why."""
        about = self.describe()
        videos = len(about['videos']) if 'videos' in about else None
        line = describe_split(about.get('split', 'clips'), videos, self.count_clips())
        return f'{about.get("data", "data")}, {line} ({about.get("rule", "no rule given")})'

    def __len__(self) -> int:
        return min(self.count_clips(), self.max_clips or self.count_clips())

    def __getitem__(self, key: int | tuple[int, int]) -> dict[str, Any]:
        index, seed = key if isinstance(key, tuple) else (key, None)
        index = range(len(self))[index]
        clip = self.load_clip(index * self.count_clips() // len(self), seed)
        if seed is not None:  # transforms draw from numpy's global state, as mmcv's do
            np.random.seed(divmod(seed, 2**32))
        for transform in self.pipeline:
            clip = transform(clip)
        array = np.ascontiguousarray(clip.pop('frames'))
        # A flow network is left to the model, which runs it in batches on its own device.
        if self.flow is not None and 'flow' not in clip and not self.flow.is_learned:
            clip['flow'] = self.flow.of_array(array)
        frames = rearrange(torch.from_numpy(array), 't h w c -> t c h w')
        return {
            **clip,
            'inputs': frames[: self.clip.context],
            'gt_future': frames[self.clip.context :],
            'seed': index if seed is None else seed,
        }
