"""Noticing that frames are lost from the middle of a video file."""

from bisect import bisect_left
from fractions import Fraction

import av

# Containers whose readers skip what they cannot parse, and the most that they put between two
# packets, in bytes. Most others follow an index, and so hand the damage to the decoder.
MAX_OVERHEAD = {'matroska,webm': 512, 'flv': 512, 'mpegts': 2048}
LATE = 2.5  # frames


def damaged(seconds: float | None) -> str:
    where = '' if seconds is None else f' at {seconds:.2f} s'
    return f'truncated or damaged{where}, where frames are lost'


class HoleFinder:
    """A jump in time alone is a variable frame rate. With lost bytes, it is a hole."""

    def __init__(self, stream: av.VideoStream, fps: Fraction) -> None:
        self.stream, self.late = stream, LATE / fps
        self.max_overhead = MAX_OVERHEAD.get(stream.container.format.name)
        self.read_until: float | None = None
        self.latest: float | None = None
        self.suspect = 0
        # AVI's reader skips too, and renumbers the frames after; only its index shows the loss.
        entries = stream.index_entries if stream.container.format.name == 'avi' else ()
        self.places = sorted({entry.pos for entry in entries if entry.size})
        self.passed: int | None = None

    def check(self, packet: av.Packet) -> float | None:
        """Take each packet of every stream in turn, and say at what time a hole before it began."""
        if packet.pos is not None:
            skipped = packet.pos - (self.read_until or packet.pos)
            # MPEG-TS puts a header into every 188 bytes of a packet.
            self.read_until = packet.pos + packet.size * 1.05
            if self.max_overhead and skipped > self.max_overhead:
                self.suspect = 1
        if packet.stream is not self.stream or not packet.time_base:
            return None
        if packet.is_corrupt:  # MPEG-TS flags the last packet before the loss, or the one before
            self.suspect = 3
        stamp = packet.pts if packet.dts is None else packet.dts
        hole = None
        if packet.pos is not None and packet.size:
            before, self.passed = self.passed, bisect_left(self.places, packet.pos)
            if before is not None and self.passed > before + 1:
                hole = self.latest
        if stamp is not None:
            time = float(stamp * packet.time_base)
            if self.suspect and self.latest is not None and time - self.latest > self.late:
                hole = self.latest
            self.latest, self.suspect = time, max(0, self.suspect - 1)
        return hole
