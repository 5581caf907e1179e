"""Frames in pictures: one a file, or the pages of a TIFF stack or an animation."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from PIL.ImageFile import ImageFile

from mmvidpred.errors import MediaError
from mmvidpred.io.depth import to_bytes, white_level
from mmvidpred.io.pixels import check_size
from mmvidpred.io.playback import Playback
from mmvidpred.io.sources import Source

PAGED_SUFFIXES = frozenset(('.apng', '.gif', '.png', '.tif', '.tiff', '.webp'))
PICTURE_SUFFIXES = PAGED_SUFFIXES | {'.bmp', '.jpeg', '.jpg', '.pgm', '.ppm'}
FORMATS = ('PNG', 'JPEG', 'TIFF', 'BMP', 'GIF', 'WEBP', 'PPM')


@contextmanager
def _open(path: Path) -> Iterator[ImageFile]:
    try:
        with Image.open(path, formats=FORMATS) as file:
            check_size(path, file.height, file.width)
            yield file
    except MediaError:
        raise
    except (OSError, ValueError, TypeError, SyntaxError, EOFError, cv2.error) as error:
        raise MediaError(f'{path}: truncated or not a readable picture') from error
    except Image.DecompressionBombError as error:
        raise MediaError(f'{path}: the picture is too large') from error


def has_pages(path: Path) -> bool:
    """Whether a picture file is a video of its own. A TIFF's smaller preview is not a page."""
    if path.suffix.lower() not in PAGED_SUFFIXES:
        return False
    try:
        with _open(path) as file:
            size = file.size
            file.seek(1)
            return file.size == size
    except MediaError:  # there is no second page, or a fault that reading will report
        return False


def _pixels(file: ImageFile, path: Path) -> np.ndarray:
    """The current page, upright and without alpha, as ``H W C`` at the file's own depth."""
    if file.mode.startswith('RGB') and any(';16' in str(tile.args) for tile in file.tile):
        # Pillow would keep only the high byte of each colour.
        pages = file.tell(), file.tell() + 1
        flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR
        _, (bgr,) = cv2.imdecodemulti(np.memmap(path, mode='r'), flags, range=pages)
        return bgr[..., ::-1]
    image = ImageOps.exif_transpose(file)
    if not image.mode.startswith(('I', 'F', 'L')) or image.mode == 'LAB':
        image = image.convert('RGB')
    return np.atleast_3d(np.asarray(image.convert('L') if image.mode == 'LA' else image))


def read_picture(path: Path) -> np.ndarray:
    with _open(path) as file:
        return _pixels(file, path)


class PictureSequence(Source):
    """One picture file for each frame."""

    def __init__(self, name: str, files: list[Path], gaps: Mapping[int, str]) -> None:
        self.name, self.files, self.gaps, self.length = name, files, gaps, len(files)

    def _pictures(self, start: int, step: int) -> Iterator[tuple[Path, np.ndarray]]:
        return ((path, read_picture(path)) for path in self.files[start::step])

    @cached_property
    def _first(self) -> np.ndarray:
        return next(self._pictures(0, 1))[1]

    def _raw(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        size = None
        for path, picture in self._pictures(start, step):
            size = size or picture.shape[:2]
            if picture.shape[:2] != size:
                raise MediaError(f'{path}: its size differs from that of the frames before it')
            if picture.itemsize != self._first.itemsize:
                raise MediaError(f'{path}: its bit depth differs from that of the first frame')
            yield picture

    @cached_property
    def white(self) -> int:
        return white_level(self._raw(), self.name)

    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        return (to_bytes(picture, self.white) for picture in self._raw(start, step))


class PictureStack(PictureSequence):
    """The pages of one file."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), [path], {})
        with _open(path) as file:
            self.length = getattr(file, 'n_frames', 1)
            file.load()
            if milliseconds := file.info.get('duration'):
                self.playback = Playback((1000 / Fraction(milliseconds)).limit_denominator(1001))

    def _pictures(self, start: int, step: int) -> Iterator[tuple[Path, np.ndarray]]:
        (path,) = self.files
        with _open(path) as file:
            for page in range(start, self.length, step):
                file.seek(page)
                yield path, _pixels(file, path)
