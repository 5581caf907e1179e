"""Writing frames, one at a time, in the format that the file name asks for."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from mmvidpred.errors import UserError
from mmvidpred.io.files import atomic_path, require_space
from mmvidpred.io.pixels import fit

MAX_STRIP_PIXELS = 170_000_000  # Pillow and many viewers refuse to open more

Frames = Iterator[np.ndarray]
Shape = tuple[int, ...]  # T H W C


def check_output(
    path: Path, shape: Shape | None = None, sources: Iterable[str | Path] = ()
) -> None:
    """Refuse a destination before any work is spent on it."""
    suffix = path.suffix.lower()
    if path.exists() and any(Path(source).exists() and path.samefile(source) for source in sources):
        raise UserError(f'{path}: is the input; choose another name for the output')
    if suffix not in _WRITERS:
        raise UserError(f'{path}: cannot write {suffix}; use .mp4, .gif, .png, .npy or a folder')
    if not suffix and path.exists() and (path.is_file() or any(path.iterdir())):
        raise UserError(f'{path}: exists already; frames need a new or empty folder')
    if shape and suffix == '.png' and np.prod(shape[:3]) > MAX_STRIP_PIXELS:
        raise UserError(f'{path}: too large for one picture; write a frame folder or .mp4')
    if shape and suffix == '.npy':
        require_space(path.parent, int(np.prod(shape)), path.name)


def write_frames(
    path: str | Path, frames: Iterable[np.ndarray], count: int, fps: Fraction | int
) -> None:
    """Write ``count`` uint8 ``H W C`` frames to .mp4, .gif, .png, .npy or a folder."""
    path, frames = Path(path), iter(frames)
    first = next(frames)
    shape = (count, *first.shape)
    check_output(path, shape)
    with atomic_path(path) as scratch:
        _WRITERS[path.suffix.lower()](scratch, chain([first], frames), shape, Fraction(fps))


def write_image(path: str | Path, image: np.ndarray) -> None:
    write_frames(path, [image], count=1, fps=1)


def _image(frame: np.ndarray) -> Image.Image:
    return Image.fromarray(frame[..., 0] if frame.shape[2] == 1 else frame)


def _write_mp4(path: Path, frames: Frames, shape: Shape, fps: Fraction) -> None:
    """H.264 in 4:2:0 with its index first, as browsers need; that takes even sides."""
    _, height, width, _ = shape
    with av.open(path, 'w', format='mp4', options={'movflags': '+faststart'}) as container:
        stream = container.add_stream(
            'libx264', fps.limit_denominator(1001), {'crf': '17', 'preset': 'veryfast'}
        )
        stream.height, stream.width = height + height % 2, width + width % 2
        stream.pix_fmt = 'yuv420p'
        # Untagged, players guess the colour matrix from the frame size.
        stream.codec_context.colorspace = Colorspace.ITU709
        stream.codec_context.color_range = ColorRange.MPEG
        converter = VideoReformatter()
        for frame in frames:
            padded = np.pad(frame, ((0, height % 2), (0, width % 2), (0, 0)), mode='edge')
            picture = converter.reformat(
                av.VideoFrame.from_ndarray(fit(padded, padded.shape[:2], 3), format='rgb24'),
                format='yuv420p',
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _write_gif(path: Path, frames: Frames, shape: Shape, fps: Fraction) -> None:
    """Through FFmpeg, as Pillow holds all frames in memory and merges equal ones."""
    with av.open(path, 'w', format='gif') as container:
        # Viewers slow down any GIF whose frames last under 0.02 s.
        stream = container.add_stream('gif', min(fps, Fraction(50)).limit_denominator(1001))
        assert isinstance(stream, av.VideoStream)
        stream.height, stream.width, stream.pix_fmt = shape[1], shape[2], 'pal8'
        for frame in frames:
            indexed = _image(frame).convert('RGB').quantize(255)
            colours = np.reshape(indexed.getpalette() or [], (-1, 3))
            palette = np.full((256, 4), 255, np.uint8)  # alpha, red, green, blue
            palette[: len(colours), 1:] = colours
            picture = av.VideoFrame.from_ndarray((np.asarray(indexed), palette), format='pal8')  # type: ignore[arg-type]
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _write_strip(path: Path, frames: Frames, shape: Shape, fps: Fraction) -> None:
    _image(np.concatenate(list(frames), axis=1)).save(path, 'PNG')


def _write_folder(path: Path, frames: Frames, shape: Shape, fps: Fraction) -> None:
    path.mkdir()
    for number, frame in enumerate(frames, start=1):
        _image(frame).save(path / f'{number:04}.png', compress_level=1)


def _write_npy(path: Path, frames: Frames, shape: Shape, fps: Fraction) -> None:
    with path.open('wb') as file:
        header = {'descr': '|u1', 'fortran_order': False, 'shape': shape}
        np.lib.format.write_array_header_1_0(file, header)
        for frame in frames:
            file.write(frame.tobytes())


_WRITERS: dict[str, Callable[[Path, Frames, Shape, Fraction], None]] = {
    '.mp4': _write_mp4,
    '.gif': _write_gif,
    '.png': _write_strip,
    '.npy': _write_npy,
    '': _write_folder,
}
