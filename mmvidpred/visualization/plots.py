"""Charts, as RGB arrays."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

CURVES = {'psnr': 'PSNR (dB)', 'ssim': 'SSIM'}


def _pixels(figure: Figure) -> np.ndarray:
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings('ignore', 'Glyph .* missing')
        canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def plot_horizon_curves(
    curves: Mapping[str, Mapping[str, Sequence[float]]], titles: Mapping[str, str] = CURVES
) -> np.ndarray:
    """Scores against the horizon, one line for each name."""
    figure = Figure((12, 4), layout='constrained')
    for index, (score, title) in enumerate(titles.items(), start=1):
        axes = figure.add_subplot(1, len(titles), index)
        axes.set_prop_cycle(cycler(linestyle=['-', '--', ':']) * rcParams['axes.prop_cycle'])
        for name, scores in curves.items():
            axes.plot(range(1, len(scores[score]) + 1), scores[score], label=name)
        axes.set(xlabel='frames ahead', ylabel=title)
        axes.locator_params(axis='x', integer=True)
    legend = figure.legend(axes.lines, list(curves), loc='outside right upper')
    for label in legend.get_texts():
        label.set_parse_math(False)
    return _pixels(figure)


def plot_embeddings(panels: Mapping[str, tuple[np.ndarray, Sequence[str]]]) -> np.ndarray:
    """Scatter plots of ``N 2`` points, coloured by each point's class name."""
    figure = Figure((5 * len(panels), 5), layout='constrained')
    for index, (title, (points, names)) in enumerate(panels.items()):
        axes = figure.add_subplot(1, len(panels), index + 1, title=title, xticks=[], yticks=[])
        for name in sorted(set(names)):
            x, y = points[np.array(names) == name].T
            axes.scatter(x, y, s=12, label=name)
        axes.legend(fontsize='small')
    return _pixels(figure)
