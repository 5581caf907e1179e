"""SimVP-gSTA: Tan et al., *SimVPv2*, 2022."""

from collections.abc import Iterator
from typing import Any

import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.base import Losses
from mmvidpred.models.blocks import patchify, require_multiple, zeroed
from mmvidpred.models.building import build_part
from mmvidpred.models.parts import Distance
from mmvidpred.models.predictor import BasePredictor
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch


def _block(source: int, width: int, stride: int = 1, zoom: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(source, width * zoom**2, 3, stride, padding=1),
        nn.PixelShuffle(zoom) if zoom > 1 else nn.Identity(),
        nn.GroupNorm(2, width),
        nn.SiLU(inplace=True),
    )


@MODELS.register_module()
class SimVP(BasePredictor):
    """Maps the context to as many future frames in one pass; longer horizons take more passes.

    Args:
        width, depth: hid_S and N_S of the per-frame encoder and decoder.
        patch_size: First turn patches of this side into channels; not as published.
        residual: Predict the change from the last frame seen; not as published.
    """

    terms = ('pixel',)
    convolutional = True

    def __init__(
        self,
        translator: dict,
        pixel_loss: dict,
        width: int = 64,
        depth: int = 4,
        patch_size: int = 1,
        residual: bool = False,
        **clip_args: Any,
    ) -> None:
        super().__init__(**clip_args)
        self.patch_size, self.residual = patch_size, residual
        patch, strides = self.clip.channels * patch_size**2, [1 + i % 2 for i in range(depth)]
        require_multiple(self.clip.size, patch_size * 2 ** (depth // 2))
        self.encoder = nn.Sequential(
            *(_block(width if i else patch, width, stride) for i, stride in enumerate(strides))
        )
        self.translator = build_part(translator, in_channels=self.clip.context * width)
        self.decoder = nn.Sequential(*(_block(width, width, zoom=s) for s in reversed(strides)))
        self.out = nn.Conv2d(width, patch, 1)
        if residual:
            zeroed(self.out)
        self.pixel_loss: Distance = build_part(pixel_loss)

    def _pass(self, frames: Tensor) -> Tensor:
        first, *encoder = self.encoder
        *decoder, last = self.decoder
        x = skip = first(patchify(frames.flatten(0, 1), self.patch_size))
        for block in encoder:
            x = block(x)
        # Regrouped by way of "h w c", so that the result stays channels-last.
        x = rearrange(x, '(b t) c h w -> b h w (t c)', t=frames.shape[1]).movedim(3, 1)
        x = rearrange(self.translator(x), 'b (t c) h w -> (b t) h w c', t=frames.shape[1])
        x = x.movedim(3, 1)
        for block in decoder:
            x = block(x)
        x = F.pixel_shuffle(self.out(last(x + skip)).contiguous(), self.patch_size)
        x = x.float().unflatten(0, frames.shape[:2])
        return x + frames[:, -1:] if self.residual else x

    def extrapolate_in_pieces(self, context: Tensor, horizon: int) -> Iterator[Tensor]:
        frames = context
        for done in range(0, horizon, context.shape[1]):
            frames = self._pass(frames)
            yield frames[:, : horizon - done]

    def loss_main(self, batch: Batch) -> Losses:
        predicted = self.extrapolate(batch.context, batch.future.shape[1])
        return dict(pixel=self.pixel_loss(predicted, batch.truth(predicted)))
