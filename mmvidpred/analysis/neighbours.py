"""Which clips lie close together in each code."""

from pathlib import Path

import numpy as np
import torch

from mmvidpred.analysis.codes import MOTION_STEPS, Clips, Codes, require_labels
from mmvidpred.errors import UserError, require_extra
from mmvidpred.io.pixels import to_uint8
from mmvidpred.io.writing import write_image
from mmvidpred.visualization.drawing import captioned, grid, spread, tile
from mmvidpred.visualization.plots import plot_embeddings

NEIGHBOURS = 5
QUERIES = 6
CLASS_NAMES = {'dynamic': {0: 'static action', 1: 'dynamic action'}}


def nearest(codes: np.ndarray, videos: np.ndarray, count: int) -> np.ndarray:
    """For each code, the ``count`` nearest from other videos (MSnet, eq. 14)."""
    same_video = videos[:, None] == videos
    count = min(count, int((~same_video).sum(axis=1).min()))
    if count == 0:
        raise UserError('retrieval needs clips from at least two videos; add --splits')
    points = torch.from_numpy(codes).double()
    distances = np.where(same_video, np.inf, torch.cdist(points, points).numpy())
    return distances.argsort(axis=1, kind='stable')[:, :count]


def retrieval(codes: Codes, out_dir: Path) -> dict:
    """How often a clip's nearest neighbours share its label, beside a random pick's rate."""
    clips, report = codes.clips, {}
    others = clips.videos[:, None] != clips.videos
    for kind, values in codes.kinds.items():
        found = nearest(values, clips.videos, NEIGHBOURS)
        for name, labels in clips.labels.items():
            hits, alike = labels[found] == labels[:, None], labels[:, None] == labels
            report[f'{kind} → {name}'] = {
                'precision@1': float(hits[:, 0].mean()),
                f'precision@{found.shape[1]}': float(hits.mean()),
                'chance': float(((alike & others).sum(axis=1) / others.sum(axis=1)).mean()),
            }
        rows = [
            [_portrait(clips, query, 'query')]
            + [_portrait(clips, i, f'nearest {rank + 1}') for rank, i in enumerate(found[query])]
            for query in spread(len(clips), QUERIES)
        ]
        write_image(out_dir / f'retrieval_{kind}.png', grid(rows))
    return report


def _portrait(clips: Clips, index: int, caption: str) -> np.ndarray:
    """The last context frame, beside the last frame that the motion code covers."""
    frames = torch.stack([clips.context[index, -1], clips.future[index, :MOTION_STEPS][-1]])
    return captioned(np.hstack([tile(frame) for frame in to_uint8(frames / 255)]), caption)


def tsne(codes: Codes, out_dir: Path) -> dict:
    """Draw both codes, and give silhouette scores of the codes themselves, not the drawing.

    KTH is coloured by dynamic and static action, and other data by each of its labels.
    """
    require_extra('analysis', 'sklearn')
    from sklearn.manifold import TSNE
    from sklearn.metrics import silhouette_score

    labels = require_labels(codes.clips)
    report, panels = {}, {}
    for kind, values in codes.kinds.items():
        points = TSNE(perplexity=min(30, (len(values) - 1) / 3), random_state=0).fit_transform(
            values
        )
        for name, classes in labels.items():
            if len(np.unique(classes)) < len(classes):
                report[f'{kind} → {name}'] = dict(
                    silhouette=float(silhouette_score(values, classes))
                )
            if name == 'dynamic' or 'dynamic' not in labels:
                names = [CLASS_NAMES.get(name, {}).get(c, f'{name} {c}') for c in classes]
                panels[f'{kind} code, by {name}'] = points, names
    write_image(out_dir / 'tsne.png', plot_embeddings(panels))
    return report
