"""Moving values forward along a displacement, and reading them back sharply."""

import cv2
import torch
import torch.nn.functional as F
from torch import Tensor


def splat(values: Tensor, displacement: Tensor) -> Tensor:
    """Add each cell of ``N C h w`` to the four around the place that it moves to."""
    height, width = values.shape[-2:]
    xs = torch.arange(width, device=values.device) + displacement[:, :1]
    ys = torch.arange(height, device=values.device)[:, None] + displacement[:, 1:]
    # What leaves the frame lands in a margin.
    xs, ys = (xs + 1).clamp(0, width + 1), (ys + 1).clamp(0, height + 1)
    left, top = xs.detach().floor(), ys.detach().floor()
    index = (top * (width + 3) + left).long().flatten(2).expand(-1, values.shape[1], -1)
    sums = values.new_zeros(*values.shape[:2], (height + 3) * (width + 3))
    for down, row in enumerate([values * (top + 1 - ys), values * (ys - top)]):
        for across, share in enumerate([left + 1 - xs, xs - left]):
            sums = sums.scatter_add(
                2, index + (down * (width + 3) + across), (row * share).flatten(2)
            )
    return sums.unflatten(2, (height + 3, width + 3))[..., 1:-2, 1:-2]


def sample_bicubic(images: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """Read ``N C H W`` at the pixels ``N H W``, mirrored beyond its edges.

    Unlike bilinear sampling, it keeps texture at half a pixel's offset.
    """
    if xs.is_cpu and not xs.requires_grad and not torch.compiler.is_compiling():
        sampled = torch.empty(images.shape)  # OpenCV takes a quarter of PyTorch's time
        for planes, x, y, outputs in zip(
            *(t.numpy() for t in (images, xs, ys, sampled)), strict=True
        ):
            for plane, output in zip(planes, outputs, strict=True):
                cv2.remap(plane, x, y, cv2.INTER_CUBIC, output, cv2.BORDER_REFLECT)
        return sampled
    height, width = images.shape[-2:]
    grid = torch.stack([(2 * xs + 1) / width - 1, (2 * ys + 1) / height - 1], dim=-1)
    return F.grid_sample(images, grid, 'bicubic', 'reflection', align_corners=False)
