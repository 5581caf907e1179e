"""LPIPS-VGG, version 0.1: Zhang et al., *The Unreasonable Effectiveness of Deep Features as a
Perceptual Metric*, CVPR 2018."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from mmvidpred.errors import UserError, require_extra
from mmvidpred.io.download import download
from mmvidpred.io.files import cache_dir, write_bytes
from mmvidpred.io.weights import load_strictly, read_tensors

VGG_FILE, HEADS_FILE = 'model.safetensors', 'vgg.pth'
VGG_REPOSITORY = 'timm/vgg16.tv_in1k'
# The heads are published in their authors' package, which cannot be installed without torchvision.
HEADS_WHEEL = (
    'https://files.pythonhosted.org/packages/9b/13/'
    '1df50c7925d9d2746702719f40e864f51ed66f307b20ad32392f1ad2bb87/lpips-0.1.4-py3-none-any.whl'
)
HEADS_CHECKSUM = 'sha256:fd537af5828b69d2e6ffc0a397bd506dbc28ca183543617690844c08e102ec5e'
BLOCKS = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))  # channels, convolutions
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SMALLEST_SIDE = 2 ** (len(BLOCKS) - 1)


def _download() -> tuple[Path, Path]:
    require_extra('lpips', 'huggingface_hub')
    from huggingface_hub import hf_hub_download

    try:
        vgg = Path(hf_hub_download(VGG_REPOSITORY, VGG_FILE))
    except Exception as error:  # its HTTP client's errors have no base class in common with its own
        raise UserError(
            f'{VGG_REPOSITORY}: download failed ({type(error).__name__}); try again, or give '
            f'--lpips a folder with {VGG_FILE} and {HEADS_FILE}'
        ) from error
    folder = cache_dir() / 'weights' / 'lpips'
    with ZipFile(download(HEADS_WHEEL, folder / 'lpips.whl', HEADS_CHECKSUM)) as wheel:
        write_bytes(folder / HEADS_FILE, wheel.read(f'lpips/weights/v0.1/{HEADS_FILE}'))
    return vgg, folder / HEADS_FILE


class LPIPS(nn.Module):
    """The perceptual distance between frames; less is better. Use :meth:`pretrained`."""

    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer('mean', torch.tensor(IMAGENET_MEAN)[:, None, None])
        self.register_buffer('std', torch.tensor(IMAGENET_STD)[:, None, None])
        self.features, channels = nn.Sequential(), 3
        for width, convolutions in BLOCKS:
            for _ in range(convolutions):
                self.features += nn.Sequential(nn.Conv2d(channels, width, 3, 1, 1), nn.ReLU(True))
                channels = width
            self.features.append(nn.MaxPool2d(2))
        self.heads = nn.ModuleList(nn.Conv2d(width, 1, 1, bias=False) for width, _ in BLOCKS)

    @classmethod
    def pretrained(cls, folder: str | Path | bool = True) -> LPIPS:
        """With the weights in a folder; True downloads them."""
        if isinstance(folder, bool):
            vgg, heads = _download()
        else:
            vgg, heads = Path(folder) / VGG_FILE, Path(folder) / HEADS_FILE
        metric = cls()
        try:
            with safe_open(vgg, 'pt') as file:  # nine tenths of it is the classifier
                names = [name for name in file.keys() if name.startswith('features.')]  # noqa: SIM118
                layers = {name.removeprefix('features.'): file.get_tensor(name) for name in names}
        except (OSError, SafetensorError) as error:
            raise UserError(f'{vgg}: LPIPS needs the file of {VGG_REPOSITORY} here') from error
        load_strictly(metric.features, layers, vgg)
        stored = read_tensors(heads).items()
        renamed = {k.removeprefix('lin').replace('.model.1', ''): v for k, v in stored}
        load_strictly(metric.heads, renamed, heads)
        return metric.eval().requires_grad_(False).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def embed(self, frames: Tensor) -> list[Tensor]:
        """Each block's features of frames ``N C H W`` in 0–1, at unit length."""
        if min(frames.shape[2:]) < SMALLEST_SIDE:
            raise UserError(f'LPIPS needs frames of at least {SMALLEST_SIDE} pixels a side')
        x = (frames.float().clamp(0, 1) - self.mean) / self.std
        found = []
        for layer in self.features:
            if isinstance(layer, nn.MaxPool2d):
                length = (x * x).sum(dim=1, keepdim=True, dtype=torch.float32)
                found.append(x * (length + 1e-12).rsqrt().to(x.dtype))
                if len(found) == len(BLOCKS):
                    break
            x = layer(x)
        return found

    def distance(self, first: list[Tensor], second: list[Tensor]) -> Tensor:
        """``N``, between two results of :meth:`embed`."""
        total = 0
        for head, a, b in zip(self.heads, first, second, strict=True):
            difference = a - b
            total += head(difference * difference).float().mean(dim=(1, 2, 3))
        return torch.as_tensor(total)

    @torch.no_grad()
    def forward(self, candidates: list[np.ndarray], truth: np.ndarray) -> np.ndarray:
        """``candidates T``, of clips ``T C H W``. A single frame stands for every step."""

        def embed(frame: np.ndarray) -> list[Tensor]:
            return self.embed(torch.tensor(frame[None], device=self.mean.device))

        stills = [embed(each[0]) if len(each) == 1 else None for each in candidates]
        distances = np.empty((len(candidates), len(truth)))
        for step, frame in enumerate(truth):
            true = embed(frame)
            for index, (clip, still) in enumerate(zip(candidates, stills, strict=True)):
                distances[index, step] = self.distance(true, still or embed(clip[step])).item()
        return distances
