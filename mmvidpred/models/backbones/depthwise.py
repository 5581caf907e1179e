"""Depthwise convolutions with large kernels, made fast on CPUs.

oneDNN falls back to slow generic code for their weight gradient, and for wide padding.
All three passes can be written as plain forward convolutions, for which it does not.
"""

from typing import Any

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn


def _convolve(x: Tensor, weight: Tensor, bias: Tensor | None, dilation: int) -> Tensor:
    margin = weight.shape[-1] // 2 * dilation
    if dilation > 1:
        x, margin = F.pad(x, (margin,) * 4), 0
    return F.conv2d(x, weight, bias, 1, margin, dilation, groups=x.shape[1])


class _ByForwardConvolutions(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, dilation: int) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.dilation = dilation
        return _convolve(x, weight, bias, dilation)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple:  # type: ignore[override]
        x, weight = ctx.saved_tensors
        # The weight gradient correlates each input plane with its own output gradient.
        planes = rearrange(x, 'n c h w -> 1 h w (n c)').movedim(3, 1)
        kernels = rearrange(gradient, 'n c h w -> (n c) 1 h w')
        margin = weight.shape[-1] // 2 * ctx.dilation
        each = F.conv2d(planes, kernels, None, ctx.dilation, margin, groups=len(kernels))
        return (
            _convolve(gradient, weight.flip(2, 3), None, ctx.dilation),
            each.reshape(len(x), *weight.shape).sum(dim=0),
            gradient.sum(dim=(0, 2, 3)),
            None,
        )


class LargeDepthwise(nn.Conv2d):
    """A depthwise ``nn.Conv2d`` with an odd kernel, which keeps the size."""

    def __init__(self, width: int, kernel: int, dilation: int = 1) -> None:
        padding = kernel // 2 * dilation
        super().__init__(width, width, kernel, padding=padding, dilation=dilation, groups=width)

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu or torch.compiler.is_exporting():
            return super().forward(x)
        assert self.bias is not None
        weight, bias = self.weight.to(x.dtype), self.bias.to(x.dtype)
        return _ByForwardConvolutions.apply(x, weight, bias, self.dilation[0])
