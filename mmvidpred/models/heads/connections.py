"""Ways to carry a content feature ``B C H W`` to the steps of a motion code ``(B T) M h w``."""

from torch import Tensor, nn

from mmvidpred.models.blocks import add_per_clip, per_step, resize
from mmvidpred.registry import MODELS


@MODELS.register_module()
class MotionGuidedConnection(nn.Module):
    """MSnet's connection: ``s + conv1×1([s, upsample(m)])``.

    The convolution is split by its two inputs, so the content's share is computed once a
    clip rather than once a frame.
    """

    def __init__(self, channels: int, motion_channels: int) -> None:
        super().__init__()
        self.from_skip = nn.Conv2d(channels, channels, 1)
        self.from_motion = nn.Conv2d(motion_channels, channels, 1, bias=False)

    def forward(self, skip: Tensor, motion: Tensor) -> Tensor:
        guidance = self.from_motion(resize(motion, skip.shape[-2:]))
        return add_per_clip(guidance, skip + self.from_skip(skip))


@MODELS.register_module()
class PlainSkip(nn.Module):
    """U-Net's connection: every step gets the same feature."""

    def forward(self, skip: Tensor, motion: Tensor) -> Tensor:
        return per_step(skip, motion.shape[0] // skip.shape[0])
