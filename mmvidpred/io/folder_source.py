"""Frames as a folder of pictures."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from natsort import natsort_keygen
from PIL import Image, ImageOps

from mmvidpred.errors import MediaError
from mmvidpred.io.array_source import to_bytes, white_level
from mmvidpred.io.pixels import check_size
from mmvidpred.io.sources import IMAGE_SUFFIXES, Source, is_visible

_natural = natsort_keygen()


def _name(path: Path) -> str:
    return unicodedata.normalize('NFKC', path.stem).casefold()


def read_image(path: Path) -> np.ndarray:
    """An upright uint8 ``H W C`` picture, without alpha."""
    try:
        with Image.open(path) as file:
            check_size(path, file.height, file.width)
            image = ImageOps.exif_transpose(file)
    except MediaError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise MediaError(f'{path}: truncated or not a readable picture') from error
    if not image.mode.startswith(('I', 'F')):
        return np.atleast_3d(np.asarray(image.convert('L' if image.mode == 'L' else 'RGB')))
    values = np.asarray(image)[..., None]  # Pillow's own conversion clips these at 255
    if image.mode.startswith('I;16'):
        return to_bytes(values, 65535)
    return to_bytes(values, white_level(values.dtype, values.min(), values.max(), path))


class FolderSource(Source):
    """Pictures in the order of the numbers in their names.

    Among numbered pictures, one without a number (``folder.jpg``) is not a frame.
    """

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        files = [p for p in path.iterdir() if is_visible(p) and p.suffix.lower() in IMAGE_SUFFIXES]
        files = [p for p in files if re.search(r'\d', _name(p))] or files
        self.files = sorted(files, key=lambda file: _natural(_name(file)))
        self.length = len(self.files)
        if not self.files:
            raise MediaError(f'{path}: has no pictures (PNG, JPEG, BMP, TIFF or WebP)')
        for first, second in pairwise(self.files):
            keys = _natural(_name(first)), _natural(_name(second))
            if keys[0] == keys[1]:
                raise MediaError(f'{path}: {first.name} and {second.name} are the same frame')
            if len(keys[0]) > 1 and keys[0][::2] != keys[1][::2]:  # the text between numbers
                raise MediaError(f'{path}: {first.name} and {second.name} are of two sequences')

    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        size = None
        for file in self.files[start::step]:
            frame = read_image(file)
            size = size or frame.shape[:2]
            if frame.shape[:2] != size:
                raise MediaError(f'{file}: its size differs from that of the frames before it')
            yield frame
