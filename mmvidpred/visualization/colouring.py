"""Physical fields as pictures, each with its colour bar."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from PIL import Image, ImageDraw, ImageFont

from mmvidpred.io.pixels import to_tensor
from mmvidpred.structures import VideoSample

SIDE, LEAST_WIDTH, BAR, LABEL = 256, 128, 8, 14  # pixels
NO_DATA = '0.8'  # light grey
MOST_CHANNELS = 4


def value_range(*clips: np.ndarray) -> tuple[float, float]:
    low = min(np.fmin.reduce(clip, axis=None, initial=np.inf) for clip in clips)
    high = max(np.fmax.reduce(clip, axis=None, initial=-np.inf) for clip in clips)
    return (float(low), float(high)) if low <= high else (0, 0)


def _colour_bar(width: int, low: float, high: float) -> np.ndarray:
    """With as many digits as tell its ends apart."""
    bar = Image.new('RGB', (width, BAR + LABEL), 'white')
    ramp = colormaps['viridis'](np.linspace(0, 1, width), bytes=True)[None, :, :3]
    bar.paste(Image.fromarray(ramp.repeat(BAR - 2, axis=0)), (0, 2))
    digits = next((n for n in range(3, 10) if f'{low:.{n - 1}g}' != f'{high:.{n - 1}g}'), 3)
    draw, font = ImageDraw.Draw(bar), ImageFont.load_default(11)
    for place, anchor, value in ((1, 'la', low), (width - 3, 'ra', high)):
        draw.text((place, BAR), f'{value:.{digits}g}', 'black', font, anchor)
    return np.asarray(bar)


def colour_mapped(planes: np.ndarray, low: float, high: float) -> np.ndarray:
    """Uint8 ``T H W 3`` from ``T H W``, at a size for viewing."""
    zoom = min(SIDE, max(LEAST_WIDTH, *planes.shape[1:])) / max(planes.shape[1:])
    height, width = max(1, round(planes.shape[1] * zoom)), round(planes.shape[2] * zoom)
    width = max(width, LEAST_WIDTH)
    rows = np.arange(height) * planes.shape[1] // height
    columns = np.arange(width) * planes.shape[2] // width
    shares = (planes[:, rows][:, :, columns] - low) / (high - low or 1)
    colours = colormaps['viridis'].with_extremes(bad=NO_DATA)(shares, bytes=True)[..., :3]
    bar = _colour_bar(width, low, high)
    return np.stack([np.concatenate([frame, bar]) for frame in colours])


def as_pictures(samples: Sequence[VideoSample]) -> list[VideoSample]:
    """Video as it is; of a field, each of its first channels, on the scale of its true values."""
    pictures = []
    for sample in samples:
        if not sample.get('is_field'):
            pictures.append(sample)
            continue
        keys = [key for key in ('context', 'gt_future', 'pred_future') if key in sample]
        for channel in range(min(MOST_CHANNELS, sample.context.shape[1])):
            planes = {key: sample.get(key)[:, channel].cpu().numpy() for key in keys}
            limits = value_range(*(planes[key] for key in keys if key != 'pred_future'))
            coloured = {key: to_tensor(colour_mapped(planes[key], *limits)) for key in keys}
            pictures.append(VideoSample(**coloured))
    return pictures
