"""Frames in a video file, decoded in order by PyAV.

decord miscounts some WebM files, cannot open GIFs, and seeks wrongly when the frame rate
varies; PyAV does none of that.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import dropwhile, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from mmvidpred.errors import MediaError
from mmvidpred.io.damage import HoleFinder, damaged
from mmvidpred.io.pixels import check_size
from mmvidpred.io.playback import BT601, BT709, UNTAGGED, Playback, assumed_matrix, convertible
from mmvidpred.io.sources import Source

# Only real containers: a playlist renamed to .mp4 could make FFmpeg open other files or hosts.
FORMATS = (
    'mov,avi,matroska,mpegts,mpeg,gif,apng,flv,asf,ogg,mxf,dv,nut,rm,ivf,'
    'h264,hevc,obu,m4v,mjpeg,mpegvideo,yuv4mpegpipe'
)
MAX_FPS = 1000
SLACK = 0.1  # seconds by which a whole file may fall short of its stated duration
SEEK_BEYOND = 300  # frames; a shorter video is simply read from its start


class VideoSource(Source):
    def __init__(self, path: Path) -> None:
        self.path, self.name, self.files = path, str(path), [path]
        with self._open() as (container, stream):
            self._read_header(container, stream)

    def _read_header(self, container: InputContainer, stream: av.VideoStream) -> None:
        check_size(self.name, stream.cctx.height, stream.cctx.width)
        rates = stream.average_rate, stream.guessed_rate
        usable = (Fraction(r.num, r.den) for r in rates if r and r <= MAX_FPS)
        self.fps = next(usable, Playback.fps)
        aspect = stream.sample_aspect_ratio
        self.stored_aspect = Fraction(aspect.num, aspect.den) if aspect else Fraction(1)
        self.playback = Playback(self.fps)  # the rest comes with the first frame
        self.duration = (container.duration or 0) / av.time_base
        self.length = stream.frames or round(self.duration * self.fps)

    def _container(self) -> InputContainer:
        options = {'format_whitelist': FORMATS, 'protocol_whitelist': 'file'}
        return av.open(self.path.resolve(), container_options=options)

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            with self._container() as container:
                stream = container.streams.best('video')
                if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
                    raise MediaError(f'{self.name}: has no video that can be decoded')
                yield container, stream
        except av.FFmpegError as error:
            raise MediaError(f'{self.name}: truncated or not a video ({error.strerror})') from error

    def _meet_damage(self, cause: str) -> None:
        advice = '; cut it in two there' * cause.endswith('lost')
        raise MediaError(f'{self.name}: {cause}{advice}')

    def frames(self, start: int = 0, step: int = 1) -> Iterator[np.ndarray]:
        return self._upright(islice(self._decode(), start, None, step))

    def ending(self, count: int) -> Iterator[np.ndarray]:
        """Seek near the end, and further back until enough frames follow a key frame."""
        lead = 2 * count
        while lead + SEEK_BEYOND < self.duration * self.fps:
            decoded = self._decode(self.duration - float(lead / self.fps))
            usable = dropwhile(lambda frame: not frame.key_frame, decoded)
            with suppress(MediaError):  # a container without an index may land anywhere
                if len(last := deque(usable, maxlen=count)) == count:
                    return self._upright(iter(last))
            lead *= 4
        return self._upright(iter(deque(self._decode(), maxlen=count)))

    def _decode(self, seconds: float | None = None) -> Iterator[av.VideoFrame]:
        with self._open() as (container, stream):
            if seconds is not None:
                container.seek(int(seconds * av.time_base) + (container.start_time or 0))
            end, begun, holes = 0.0, False, HoleFinder(stream, self.fps)
            for packet in container.demux():
                time = packet.dts if packet.pts is None else packet.pts
                if time is not None and packet.time_base:
                    end = max(end, float((time + (packet.duration or 0)) * packet.time_base))
                if (hole := holes.check(packet)) is not None:
                    self._meet_damage(damaged(hole))
                if packet.stream is not stream:
                    continue
                # Joined MPEG-TS segments are flagged at each seam, though nothing is lost.
                if packet.is_corrupt and container.format.name != 'mpegts':
                    self._meet_damage('truncated in the middle of a frame')
                try:
                    frames = stream.decode(packet)
                except av.InvalidDataError:
                    frames = []
                    if begun:  # a recording can start between key frames, which nothing decodes
                        self._meet_damage(damaged(holes.latest))
                for frame in frames:
                    if begun and frame.is_corrupt:
                        self._meet_damage(damaged(frame.time))
                    if begun := begun or not frame.is_corrupt:
                        yield frame
            self._check_whole(container, stream, end)

    def _check_whole(self, container: InputContainer, stream: av.VideoStream, end: float) -> None:
        """Compare where the packets ended with what the file promises."""
        kind, promised = container.format.name, self.duration
        if kind == 'avi' and stream.time_base:  # FFmpeg shortens the duration to fit the file
            promised = float(stream.frames * stream.time_base)
        if promised - end > max(SLACK, 2.5 / self.fps) and kind not in ('mpeg', 'mpegts', 'gif'):
            raise MediaError(f'{self.path}: truncated: it ends at {end:.2f} s of {promised:.2f} s')
        size = self.path.stat().st_size
        with self.path.open('rb') as file:
            file.seek(max(0, size - 64))
            tail = file.read().rstrip(b'\0\r\n')
        cut_gif = kind == 'gif' and b'\0;' not in tail
        cut_stream = kind == 'mpegts' and all(size % packet for packet in (188, 192, 204))
        if cut_gif or cut_stream:
            raise MediaError(f'{self.path}: truncated: its last block is incomplete')

    def _upright(self, frames: Iterator[av.VideoFrame]) -> Iterator[np.ndarray]:
        converter = VideoReformatter()  # each frame would otherwise set up its own
        return (self._picture(frame, converter) for frame in frames)

    def _picture(self, frame: av.VideoFrame, converter: VideoReformatter) -> np.ndarray:
        check_size(self.name, frame.height, frame.width)
        transposed, down, across = _orientation(frame)
        self.playback = self._playback(frame, transposed)
        # Only YUV has a matrix; naming one for RGB or a palette is an error.
        matrix = self.playback.conversion if _is_yuv(frame) else None
        picture = converter.reformat(frame, format='rgb24', src_colorspace=matrix).to_ndarray()
        picture = picture.swapaxes(0, 1) if transposed else picture
        return np.ascontiguousarray(picture[::down, ::across])

    def _playback(self, frame: av.VideoFrame, transposed: bool) -> Playback:
        matrix, is_tagged = frame.colorspace, True
        if not _is_yuv(frame):
            matrix = BT709
        elif not convertible(matrix):
            is_jpeg = frame.format.name.startswith('yuvj')
            matrix = BT601 if is_jpeg else assumed_matrix(frame.height, frame.width)
            is_tagged = frame.colorspace != UNTAGGED
        aspect = 1 / self.stored_aspect if transposed else self.stored_aspect
        return Playback(self.fps, aspect, matrix, is_tagged, frame.color_primaries, frame.color_trc)


def _is_yuv(frame: av.VideoFrame) -> bool:
    return len(frame.format.components) > 2 and not frame.format.is_rgb


def _orientation(frame: av.VideoFrame) -> tuple[bool, int, int]:
    """Whether a player swaps the axes, and then its direction along each: turns and mirrors."""
    matrix = frame.side_data.get('DISPLAYMATRIX')
    if matrix is None:
        return False, 1, 1
    # A pixel at (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    down, across = (b, c) if transposed else (d, a)
    return transposed, -1 if down < 0 else 1, -1 if across < 0 else 1
