"""How a video is meant to be shown, so that what we write plays as its source does."""

from dataclasses import dataclass
from fractions import Fraction

from av.video.reformatter import Colorspace

# Colour tags, as ITU-T H.273 numbers them.
RGB, BT709, UNTAGGED, BT601, BT2020 = 0, 1, 2, 6, 9
_CONVERSIONS = {
    BT709: Colorspace.ITU709,
    4: Colorspace.FCC,
    5: Colorspace.ITU601,
    BT601: Colorspace.ITU601,
    7: Colorspace.SMPTE240M,
    BT2020: Colorspace.BT2020,
}


def assumed_matrix(height: int, width: int) -> int:
    """What players take untagged video to be: BT.709 if it is HD, and BT.601 if smaller."""
    return BT709 if width >= 1280 or height > 576 else BT601


@dataclass(frozen=True)
class Playback:
    """The defaults suit frames that never were a video.

    Attributes:
        pixel_aspect: A pixel's width over its height.
        matrix: Between YUV and RGB.
        matrix_is_tagged: False where players have to assume it.
        primaries, transfer: What the RGB values mean. They are passed on, never converted.
    """

    fps: Fraction = Fraction(25)
    pixel_aspect: Fraction = Fraction(1)
    matrix: int = BT709
    matrix_is_tagged: bool = True
    primaries: int = UNTAGGED
    transfer: int = UNTAGGED

    @property
    def conversion(self) -> Colorspace:
        """The matrix as FFmpeg's scaler names it."""
        return _CONVERSIONS[self.matrix]


def convertible(matrix: int) -> bool:
    return matrix in _CONVERSIONS
