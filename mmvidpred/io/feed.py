"""Following a video to its end, through any damage, from a file or standard input."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from mmvidpred.errors import MediaError
from mmvidpred.io.reading import open_source
from mmvidpred.io.sources import Source
from mmvidpred.io.video_source import FORMATS, VideoSource

PROBING = 500_000  # microseconds of a stream that are read before its first frame is given


@dataclass
class FedFrame:
    """Attributes:
    time: Seconds from the first frame.
    fault: What went wrong just before it, if anything.
    is_sound: False from damage until the next key frame, while the decoder guesses.
    """

    picture: np.ndarray
    time: float
    fault: str | None = None
    is_sound: bool = True


class _ForgivingVideo(VideoSource):
    _damage: str | None = None

    def _meet_damage(self, cause: str) -> None:
        self._damage = self._damage or cause

    def follow(self) -> Iterator[FedFrame]:
        converter, is_sound = VideoReformatter(), True
        time, stamp = -1 / float(self.fps), None
        for frame in self._decode():
            cause, self._damage = self._damage, None
            fault = cause if is_sound else None
            is_sound = not cause and (is_sound or frame.key_frame)
            # A bare stream has no time stamps, and those of joined streams begin anew.
            step = frame.time - stamp if frame.time is not None and stamp is not None else 0
            time, stamp = time + (step if step > 0 else 1 / float(self.fps)), frame.time
            yield FedFrame(self._picture(frame, converter), time, fault, is_sound)
        if self._damage and is_sound:
            raise MediaError(f'{self.name}: {self._damage}')


class _StandardInput(_ForgivingVideo):
    """It can be opened only once, and not searched."""

    def __init__(self) -> None:
        self.name, self.files = 'standard input', [Path('/dev/stdin')]
        options = dict(
            format_whitelist=FORMATS, protocol_whitelist='pipe', analyzeduration=str(PROBING)
        )
        try:
            self._opened = av.open('pipe:0', container_options=options)
            self._read_header(self._opened, self._opened.streams.video[0])
        except (av.FFmpegError, IndexError, AttributeError, MediaError) as error:
            raise MediaError(
                f'{self.name}: not a video stream; send one as ffmpeg -f nut does'
            ) from error

    def _container(self) -> InputContainer:
        return self._opened

    def _check_whole(self, container: InputContainer, stream: av.VideoStream, end: float) -> None:
        """A stream promises no length."""


def open_feed(name: str) -> Source:
    """Whatever ``open_source`` opens, or standard input for ``-``."""
    return _StandardInput() if name == '-' else open_source(name, _ForgivingVideo)


def follow(source: Source) -> Iterator[FedFrame]:
    """Each frame of a feed. A fault that ends it raises MediaError, after all frames before it."""
    if isinstance(source, _ForgivingVideo):
        yield from source.follow()
        return
    for index, picture in enumerate(source.frames()):
        fault = f'frames are missing {source.gaps[index]}' if index in source.gaps else None
        yield FedFrame(picture, float(index / source.playback.fps), fault)
