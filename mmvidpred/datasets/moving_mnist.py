"""Moving MNIST (Srivastava, Mansimov and Salakhutdinov, 2015)."""

import gzip
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.bouncing import BouncingDigits
from mmvidpred.errors import UserError, check_names
from mmvidpred.registry import DATASETS

PUBLIC_FILE = 'mnist_test_seq.npy'
PUBLIC_SHAPE = (20, 10_000, 64, 64)
# Shares of the public file. MSnet trains on the first 80%; validation comes out of that.
SHARES = {'all': (0, 100), 'train': (0, 76), 'val': (76, 80), 'test': (80, 100)}


def _find(root: str, *names: str) -> Path:
    for name in names:
        if (Path(root) / name).is_file():
            return Path(root) / name
    raise UserError(
        f'{Path(root) / names[0]}: not found; run `mmvidpred prepare mmnist --data-root {root}`, '
        'or point --data-root at your copy'
    )


def read_idx(root: str, name: str) -> np.ndarray:
    """Read one of MNIST's files, gzipped or unpacked."""
    path = _find(root, f'{name}.gz', name)
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == '.gz' else path.read_bytes()
        shape = np.frombuffer(data, '>u4', count=data[3], offset=4)
        return np.frombuffer(data, np.uint8, offset=4 + shape.nbytes).reshape(shape.tolist())
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, IndexError) as error:
        raise UserError(f'{path}: truncated or not an MNIST file') from error


@DATASETS.register_module()
class MovingMNIST(BouncingDigits):
    """Clips generated from MNIST.

    Test clips use MNIST's test digits; validation takes the last twelfth of its training
    digits, which training never sees.
    """

    def __init__(self, data_root: str, split: str, **clip_args: Any) -> None:
        super().__init__(split, **clip_args)
        prefix = 't10k' if split == 'test' else 'train'
        images = read_idx(data_root, f'{prefix}-images-idx3-ubyte')
        classes = read_idx(data_root, f'{prefix}-labels-idx1-ubyte')
        edge = len(images) * 11 // 12
        share = {'train': slice(edge), 'val': slice(edge, None), 'test': slice(None)}[split]
        self.use_images(images[share], classes[share])

    def describe(self) -> dict[str, Any]:
        return dict(super().describe(), data='Moving MNIST, generated')


@DATASETS.register_module()
class MovingMNISTFile(ClipDataset):
    """The public file of 10,000 sequences.

    Args:
        split: ``all``, or MSnet's split: ``train`` (7,600), ``val`` (400) and ``test`` (2,000).
    """

    def __init__(
        self,
        data_root: str,
        split: str = 'all',
        file: str = PUBLIC_FILE,
        context: int = 10,
        horizon: int = 10,
        **clip_args: Any,
    ) -> None:
        super().__init__(context, horizon, **{'size': 64, 'channels': 1, **clip_args})
        check_names('split', [split], SHARES)
        self.split, self.path = split, _find(data_root, file)
        self.files = [self.path]
        try:
            array = np.load(self.path, mmap_mode='r')
        except (ValueError, EOFError) as error:
            raise UserError(f'{self.path}: truncated or not a .npy file') from error
        if array.dtype != np.uint8 or array.shape[:1] + array.shape[2:] != (20, 64, 64):
            raise UserError(f'{self.path}: expected uint8 20×N×64×64, found {array.shape}')
        clip = self.clip
        if clip.length > 20 or (clip.size, clip.channels, clip.stride) != ((64, 64), 1, 1):
            raise UserError(f'{self.path}: has only clips of 20 grey 64×64 frames')
        self.total = array.shape[1]
        self.sequences = range(*(self.total * share // 100 for share in SHARES[split]))

    def count_clips(self) -> int:
        return len(self.sequences)

    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        sequence = self.sequences[index]
        frames = np.load(self.path, mmap_mode='r')[: self.clip.length, sequence, ..., None]
        return dict(frames=np.array(frames), video_id=sequence, labels={})

    def describe(self) -> dict[str, Any]:
        return dict(
            data='Moving MNIST, public file',
            split=self.split,
            rule=f'sequences {self.sequences.start}–{self.sequences.stop - 1} of {self.total}',
            complete=self.total == PUBLIC_SHAPE[1],
        )
