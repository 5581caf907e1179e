"""From optical flow, which says how each place moves next, to displacement codes."""

from collections.abc import Iterable, Iterator, Sequence

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor, nn

from mmvidpred.models.backbones.trajectories import STEP_GAIN
from mmvidpred.models.blocks import conv_block, patchify, perceptron, require_multiple, zeroed
from mmvidpred.models.displacement import FIXED_CHANNELS, cell_centres
from mmvidpred.registry import MODELS
from mmvidpred.structures import check_range


@MODELS.register_module()
class FlowEncoder(nn.Module):
    """Encodes one flow image at twice the resolution of a grid of cells.

    The code begins with a weighted mean of the flow nearby (down, right), in cells. The weights
    are learned, so it can pass over flow that is wrong; and no flow always gives no step.
    """

    def __init__(
        self,
        size: Sequence[int],
        flow_scale: float,
        cell: int = 8,
        code_channels: int = 16,
        width: int = 32,
    ) -> None:
        super().__init__()
        require_multiple(size, cell)
        self.patch_size, self.to_cells = cell // 2, 2 * flow_scale / cell
        self.features = nn.Sequential(
            conv_block(2 * self.patch_size**2, width, 3), conv_block(width, width, 3)
        )
        self.weights = zeroed(nn.Conv2d(width, 9, 1))
        self.code = nn.Conv2d(width, code_channels - 2, 1)

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        x = self.features(patchify(images, self.patch_size))
        flow = (F.avg_pool2d(images, self.patch_size).flip(1) - 0.5) * self.to_cells
        nearby = F.unfold(F.pad(flow, (1, 1, 1, 1), 'replicate'), 3)
        nearby = rearrange(nearby, 'n (c k) (h w) -> n c k h w', c=2, h=x.shape[2])
        step = (nearby * (4 * self.weights(x).float()).softmax(1)[:, None]).sum(2)
        return (torch.cat([step, self.code(x).float()], dim=1),)


@MODELS.register_module()
class CodeTracer(nn.Module):
    """Follows each cell of the reference frame through a :class:`FlowEncoder`'s codes.

    At each step it learns how far to believe the flow where the cell has got to, and how far to
    keep the cell's own speed. The content code says only where each thing's middle is. Each
    result is the displacement code of the frame that a flow leads to.
    """

    def __init__(
        self,
        code_shape: Sequence[int],
        content_shape: Sequence[int],
        code_channels: int = 8,
        hidden: int = 48,
    ) -> None:
        super().__init__()
        check_range('code_channels', code_channels, FIXED_CHANNELS + 2, 1024)
        self.shape = (code_channels, code_shape[1] // 2, code_shape[2] // 2)
        self.perceptron = perceptron([code_shape[0] + 3, hidden, code_channels - 4])
        zeroed(self.perceptron[-1])
        self.centre = zeroed(nn.Conv2d(content_shape[0], 2, 3, padding=1))

    def forward(self, codes: Tensor, content: Tensor, backwards: bool) -> Tensor:
        """Trace codes ``B T ...`` that follow the reference frame, or ``backwards`` lead to it."""
        centre = rearrange(self.centre(content).float(), 'b c h w -> b (h w) c')
        steps = codes.unbind(1)
        traced = [*self._trace(reversed(steps) if backwards else steps, centre, backwards)]
        ordered = traced[::-1] if backwards else traced
        return rearrange(ordered, 't b (h w) c -> b t c h w', h=self.shape[1])

    def _trace(self, codes: Iterable[Tensor], centre: Tensor, backwards: bool) -> Iterator[Tensor]:
        cells = cell_centres(*self.shape[1:], centre.device)
        half_frame = centre.new_tensor(self.shape[1:]) / 2
        shift = step = torch.zeros_like(centre)
        for index, code in enumerate(codes):
            # Flow is given where a step starts; going backwards, that has to be guessed.
            place = (cells + shift - (step if backwards else 0)).detach().nan_to_num(0, 0, 0)
            grid = (place / half_frame).flip(-1)[:, None]
            found = F.grid_sample(code.float(), grid, 'bilinear', 'border', False)[:, :, 0].mT
            flow, features = found.tensor_split([2], dim=-1)
            surprise = (flow - step).abs().sum(-1, keepdim=True)
            speeds = STEP_GAIN * torch.cat([flow, step, surprise], dim=-1)
            outputs = self.perceptron(torch.cat([features, speeds], dim=-1)).float()
            belief, uncertainty, free = outputs.tensor_split([2, 3], dim=-1)
            step = torch.lerp(step, flow, (2 * belief + 2).sigmoid()) if index else flow
            reached = shift if backwards else shift + step
            yield torch.cat([reached, uncertainty, centre, STEP_GAIN * step, free], dim=-1)
            shift = shift - step if backwards else reached
