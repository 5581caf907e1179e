"""From loaded clips to a :class:`Batch` on the model's device."""

from typing import Any

import torch
from mmengine.model import BaseDataPreprocessor
from torch import Tensor

from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


@MODELS.register_module()
class ClipPreprocessor(BaseDataPreprocessor):
    """Moves, stacks and scales; takes ``default_collate`` and ``pseudo_collate`` alike."""

    def _tensor(self, values: Any) -> Tensor:
        if not isinstance(values, Tensor):
            values = torch.stack([torch.as_tensor(value) for value in values])
        return values.to(self.device, non_blocking=self.device.type == 'cuda')

    def _frames(self, values: Any) -> Tensor:
        """Video is uint8, and goes to 0–1. Floats are physical fields, and keep their units."""
        frames = self._tensor(values)
        return frames if frames.is_floating_point() else frames.float().div_(255)

    def forward(self, data: dict, training: bool = False) -> dict:
        batch = Batch(
            context=self._frames(data['inputs']),
            future=self._frames(data['gt_future']),
            video_ids=self._tensor(data['video_id']),
            seeds=self._tensor(data['seed']),
            flow=self._tensor(data['flow']).float() if 'flow' in data else None,
            labels={name: self._tensor(values) for name, values in data['labels'].items()},
        )
        return dict(inputs=batch.context, data_samples=batch)
