"""Writing frames, one at a time, in the format that the file name asks for."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import IO, Any

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from PIL import Image

from mmvidpred.errors import UserError
from mmvidpred.io.files import atomic_path, protect_inputs, require_space
from mmvidpred.io.pixels import fit
from mmvidpred.io.playback import UNTAGGED, Playback, assumed_matrix

MAX_STRIP_PIXELS = 170_000_000  # Pillow and many viewers refuse to open more

Frames = Iterator[np.ndarray]
Shape = tuple[int, ...]  # T H W C


def check_output(
    path: Path, shape: Shape | None = None, sources: Iterable[str | Path] = ()
) -> None:
    """Refuse a destination before any work is spent on it."""
    suffix = path.suffix.lower()
    protect_inputs([path], sources)
    if suffix not in _WRITERS:
        raise UserError(f'{path}: cannot write {suffix}; use .mp4, .gif, .png, .npy or a folder')
    if not suffix and path.exists() and (path.is_file() or any(path.iterdir())):
        raise UserError(f'{path}: exists already; frames need a new or empty folder')
    if shape and suffix == '.png' and np.prod(shape[:3]) > MAX_STRIP_PIXELS:
        raise UserError(f'{path}: too large for one picture; write a frame folder or .mp4')
    if shape and suffix == '.npy':
        require_space(path.parent, int(np.prod(shape)), path.name)


def write_frames(
    path: str | Path, frames: Iterable[np.ndarray], count: int, playback: Playback
) -> None:
    """Write ``count`` uint8 ``H W C`` frames to .mp4, .gif, .png, .npy or a folder."""
    path, frames = Path(path), iter(frames)
    first = next(frames)
    shape = (count, *first.shape)
    check_output(path, shape)
    with atomic_path(path) as scratch:
        _WRITERS[path.suffix.lower()](scratch, chain([first], frames), shape, playback)


def write_image(path: str | Path, image: np.ndarray) -> None:
    write_frames(path, [image], 1, Playback())


def stream_array(file: IO[bytes], items: Iterable[np.ndarray], shape: Shape, dtype: Any) -> None:
    """Write the ``.npy`` format from the array's successive parts."""
    header = dict(descr=np.dtype(dtype).str, fortran_order=False, shape=tuple(shape))
    np.lib.format.write_array_header_1_0(file, header)
    for item in items:
        file.write(item.astype(dtype, copy=False).tobytes())


def write_array(path: Path, items: Iterable[np.ndarray], shape: Shape, dtype: Any) -> None:
    require_space(path.parent, int(np.prod(shape)) * np.dtype(dtype).itemsize, path.name)
    with atomic_path(path) as scratch, scratch.open('wb') as file:
        stream_array(file, items, shape, dtype)


def _image(frame: np.ndarray) -> Image.Image:
    return Image.fromarray(frame[..., 0] if frame.shape[2] == 1 else frame)


def _write_mp4(path: Path, frames: Frames, shape: Shape, playback: Playback) -> None:
    """H.264 in 4:2:0 with its index first, as browsers need; that takes even sides."""
    _, height, width, _ = shape
    with av.open(path, 'w', format='mp4', options={'movflags': '+faststart'}) as container:
        stream = container.add_stream(
            'libx264', playback.fps.limit_denominator(1001), {'crf': '17', 'preset': 'veryfast'}
        )
        codec = stream.cctx
        codec.height, codec.width = height + height % 2, width + width % 2
        codec.pix_fmt, codec.color_range = 'yuv420p', ColorRange.MPEG
        codec.color_primaries, codec.color_trc = playback.primaries, playback.transfer
        codec.sample_aspect_ratio = playback.pixel_aspect
        # Players differ in what they assume of untagged video, so only untagged matches untagged.
        same_guess = assumed_matrix(codec.height, codec.width) == playback.matrix
        tagged = playback.matrix_is_tagged or not same_guess
        codec.colorspace = playback.matrix if tagged else UNTAGGED
        converter = VideoReformatter()
        for frame in frames:
            padded = np.pad(frame, ((0, height % 2), (0, width % 2), (0, 0)), mode='edge')
            picture = converter.reformat(
                av.VideoFrame.from_ndarray(fit(padded, padded.shape[:2], 3), format='rgb24'),
                format='yuv420p',
                dst_colorspace=playback.conversion,
                dst_color_range=ColorRange.MPEG,
            )
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _write_gif(path: Path, frames: Frames, shape: Shape, playback: Playback) -> None:
    """Through FFmpeg, as Pillow holds all frames in memory and merges equal ones."""
    with av.open(path, 'w', format='gif') as container:
        # Viewers slow down any GIF whose frames last under 0.02 s.
        fps = min(playback.fps, Fraction(50)).limit_denominator(1001)
        stream = container.add_stream('gif', fps)
        assert isinstance(stream, av.VideoStream)
        codec = stream.cctx
        codec.height, codec.width, codec.pix_fmt = shape[1], shape[2], 'pal8'
        for frame in frames:
            indexed = _image(frame).convert('RGB').quantize(255)
            colours = np.reshape(indexed.getpalette() or [], (-1, 3))
            palette = np.full((256, 4), 255, np.uint8)  # alpha, red, green, blue
            palette[: len(colours), 1:] = colours
            picture = av.VideoFrame.from_ndarray((np.asarray(indexed), palette), format='pal8')
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _write_strip(path: Path, frames: Frames, shape: Shape, playback: Playback) -> None:
    count, height, width, channels = shape
    strip = Image.new('L' if channels == 1 else 'RGB', (count * width, height))
    for number, frame in enumerate(frames):
        strip.paste(_image(frame), (number * width, 0))
    strip.save(path, 'PNG')


def _write_folder(path: Path, frames: Frames, shape: Shape, playback: Playback) -> None:
    path.mkdir()
    for number, frame in enumerate(frames, start=1):
        _image(frame).save(path / f'{number:04}.png', compress_level=1)


def _write_npy(path: Path, frames: Frames, shape: Shape, playback: Playback) -> None:
    with path.open('wb') as file:
        stream_array(file, frames, shape, np.uint8)


_WRITERS: dict[str, Callable[[Path, Frames, Shape, Playback], None]] = {
    '.mp4': _write_mp4,
    '.gif': _write_gif,
    '.png': _write_strip,
    '.npy': _write_npy,
    '': _write_folder,
}
