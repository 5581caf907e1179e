"""The comparison as one HTML page, with no script and no other file."""

import base64
import io
from collections.abc import Sequence
from html import escape

import numpy as np
from PIL import Image

from mmvidpred.comparison.runs import Run
from mmvidpred.visualization.drawing import captioned, tile
from mmvidpred.visualization.visualizer import ANIMATION

# Each film is a column of frames behind a window. All start once the footer has loaded, and so
# stay in step, as GIFs would not.
STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 84em; padding: 0 1em;
  color: #111; background: #fff }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .3em .6em; border-bottom: 1px solid #ccc; text-align: right }
td { white-space: pre }
tr > :nth-child(2) { text-align: left; white-space: normal; overflow-wrap: anywhere;
  min-width: 12em }
body > img { max-width: 100% }
section { display: flex; flex-wrap: wrap; gap: .8em; margin: 1.2em 0 }
figure { margin: 0; width: 160px; font-size: 13px; overflow-wrap: anywhere }
figure div { overflow: hidden }
figure img { display: block; width: 100%; image-rendering: pixelated }
body:has(footer) figure img { animation-name: film; animation-iteration-count: infinite }
#pause:checked ~ section img { animation-play-state: paused }
@keyframes film { to { transform: translateY(-100%) } }
"""


def _source(image: np.ndarray) -> str:
    png = io.BytesIO()
    Image.fromarray(image).save(png, 'PNG')
    return f'data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}'


def _film(name: str, context: np.ndarray, future: np.ndarray) -> str:
    frames = [captioned(tile(frame), 'context') for frame in context]
    frames += [captioned(tile(frame), f'+{step}') for step, frame in enumerate(future, start=1)]
    height, width, _ = frames[0].shape
    timing = (
        f'animation-duration: {len(frames) / int(ANIMATION.fps)}s; '
        f'animation-timing-function: steps({len(frames)})'
    )
    return (
        f'<figure><div style="aspect-ratio: {width} / {height}">'
        f'<img alt="" style="{timing}" src="{_source(np.concatenate(frames))}"></div>'
        f'<figcaption>{escape(name)}</figcaption></figure>'
    )


def _films(runs: Sequence[Run]) -> str:
    """A row for each example clip: the truth, then every run that kept that clip."""
    rows: dict[bytes, list[str]] = {}
    for run in runs:
        parts = (run.examples.get(key, ()) for key in ('context', 'gt_future', 'pred_future'))
        for context, truth, predicted in zip(*parts, strict=True):
            key = context.tobytes() + truth.tobytes()
            if key not in rows:
                rows[key] = [_film('The truth', context, truth)]
            rows[key].append(_film(run.name, context, predicted))
    return '\n'.join(f'<section>{"".join(films)}</section>' for films in rows.values())


def as_html(
    notes: Sequence[str], lines: Sequence[Sequence[str]], plot: np.ndarray, runs: Sequence[Run]
) -> str:
    def row(line: Sequence[str], tag: str) -> str:
        cells = *line[:2], *(cell.replace(' (', '\n(') for cell in line[2:])
        return f'<tr>{"".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)}</tr>\n'

    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>Comparison of video predictors</title>
<style>{STYLE}</style>
<h1>Comparison of video predictors</h1>
{''.join(f'<p>{escape(note)}</p>' for note in notes)}
<div class="table"><table>
{row(lines[0], 'th')}{''.join(row(line, 'td') for line in lines[1:])}</table></div>
<h2>Scores against the horizon</h2>
<img alt="Scores of each run, by frames ahead" src="{_source(plot)}">
<h2>The same clips</h2>
<input type="checkbox" id="pause"> <label for="pause">Pause</label>
{_films(runs)}
<footer>Blur and ghosts score well, so judge the frames too.</footer>
</html>
"""
