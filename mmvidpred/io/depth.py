"""One rule that brings pictures and arrays of any depth to 8 bits, or refuses them."""

from collections.abc import Iterable

import numpy as np

from mmvidpred.errors import MediaError

# Cameras and microscopes store these many bits in a 16-bit file, and masks one in 8.
BITS = (1, 8, 10, 12, 14, 16)
ROUNDING = 1e-3
MIN_LEVELS = 8
OUTLIERS = 0.1  # percent of a frame at each end, such as hot pixels


def white_level(frames: Iterable[np.ndarray], name: object) -> int:
    """The value that means white in a whole sequence: the least depth that holds all of it."""
    low, high, bulk_low, bulk_high = np.inf, -np.inf, np.inf, -np.inf
    floats, was_8_bits = False, True
    for frame in frames:
        floats = frame.dtype.kind == 'f'
        if frame.dtype == np.uint8 and frame.max() > 1:
            return 255
        if floats and not np.isfinite(frame).all():
            raise MediaError(f'{name}: holds NaN or infinite values')
        low, high = min(low, float(frame.min())), max(high, float(frame.max()))
        sample = frame.ravel()[:: frame.size // 2**14 | 1].astype(float)
        least, most = np.percentile(sample, [OUTLIERS, 100 - OUTLIERS])
        bulk_low, bulk_high = min(bulk_low, least), max(bulk_high, most)
        was_8_bits = was_8_bits and _is_widened(sample if floats else frame)

    slack = ROUNDING if floats else 0
    whites = [1] if floats else [65535] if was_8_bits else [2**bits - 1 for bits in BITS]
    white = next((white for white in whites if high <= white + slack), None)
    if white is None or low < -slack:
        raise MediaError(
            f'{name}: {frame.dtype} values span {low:g} to {high:g}, so their scale is unclear; '
            'save integers of up to 16 bits, or floats in 0–1'
        )
    loses_levels = not was_8_bits and (floats or white > 255)
    if loses_levels and 0 < (bulk_high - bulk_low) / white * 255 < MIN_LEVELS:
        raise MediaError(
            f'{name}: nearly all values lie from {bulk_low:g} to {bulk_high:g} of {white}, which '
            'leaves no contrast in 8 bits; stretch that range to 0–255'
        )
    return white


def _is_widened(values: np.ndarray) -> bool:
    """Whether these are 8-bit levels, divided by 255 or multiplied by 256 or 257."""
    if values.dtype.kind == 'f':
        return bool(np.allclose(values * 255, np.rint(values * 255), atol=0, rtol=ROUNDING))
    values = values.astype(np.int32)
    return not (values % 256).any() or not (values % 257).any()


def to_bytes(values: np.ndarray, white: int) -> np.ndarray:
    if white == 1:
        values = np.rint(values.astype(np.float32) * 255)
    elif white > 255:  # dropping the low bits undoes both usual ways of widening
        values = values.astype(np.uint16) >> (white.bit_length() - 8)
    return values.astype(np.uint8, order='C')
