"""Laying out frames as labelled sheets and animations."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mmvidpred.io.pixels import fit, to_uint8
from mmvidpred.structures import VideoSample

MIN_TILE = 96
GAP = 2


def tile(frame: np.ndarray) -> np.ndarray:
    """A frame in RGB, enlarged by a whole factor if it is small."""
    zoom = -(-MIN_TILE // max(frame.shape[:2]))
    return fit(frame, frame.shape[:2], 3).repeat(zoom, axis=0).repeat(zoom, axis=1)


def captioned(image: np.ndarray, text: str) -> np.ndarray:
    """Put a line of text above an RGB image."""
    points = max(11, image.shape[0] // 24)
    bar = Image.new('RGB', (image.shape[1], points + 5), 'white')
    ImageDraw.Draw(bar).text((2, 1), text, 'black', ImageFont.load_default(points))
    return np.concatenate([np.asarray(bar), image])


def grid(rows: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """Join equal-sized RGB images, with white between them."""
    margin = ((0, GAP), (0, GAP), (0, 0))
    return np.vstack(
        [np.hstack([np.pad(image, margin, constant_values=255) for image in row]) for row in rows]
    )


def spread(length: int, most: int) -> list[int]:
    """At most ``most`` indices, evenly from the first to the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int).tolist()


def sheet_row(label: str, last_seen: np.ndarray, future: np.ndarray) -> list[np.ndarray]:
    """The last context frame, and up to ten frames after it."""
    steps = [captioned(tile(future[t]), f'{label} +{t + 1}') for t in spread(len(future), 10)]
    return [captioned(tile(last_seen), 'last seen'), *steps]


def _futures(sample: VideoSample) -> dict[str, np.ndarray]:
    keys = {'truth': 'gt_future', 'predicted': 'pred_future'}
    return {label: to_uint8(sample.get(key)) for label, key in keys.items() if key in sample}


def draw_sheet(samples: Sequence[VideoSample]) -> np.ndarray:
    """For each sample, a row of the truth above a row of the prediction."""
    return grid(
        [
            sheet_row(label, to_uint8(sample.context[-1]), future)
            for sample in samples
            for label, future in _futures(sample).items()
        ]
    )


def draw_animation(samples: Sequence[VideoSample]) -> Iterator[np.ndarray]:
    """Play the context, then the truth beside the prediction; two samples to a row."""
    seen = len(samples[0].context)
    movies = [
        (label, np.concatenate([to_uint8(sample.context), future]))
        for sample in samples
        for label, future in _futures(sample).items()
    ]
    columns = 4 if len(movies) % 4 == 0 else len(movies)
    for time in range(len(movies[0][1])):
        tiles = [
            captioned(
                tile(movie[time]), 'context' if time < seen else f'{label} +{time - seen + 1}'
            )
            for label, movie in movies
        ]
        yield grid([tiles[start : start + columns] for start in range(0, len(tiles), columns)])
