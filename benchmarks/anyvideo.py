"""How far ahead `anyvideo` is of use, and what each of its learned parts earns.

python benchmarks/anyvideo.py footage footage/scenes.tsv
"""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from watching import read

from mmvidpred.apis import VideoPredictionInferencer
from mmvidpred.apis.benchmark import CONTEXT, benchmark, read_scenes
from mmvidpred.evaluation.baselines import BASELINES
from mmvidpred.evaluation.scores import score_frames
from mmvidpred.io.pixels import to_tensor
from mmvidpred.io.weights import read_weights, save_weights
from mmvidpred.zoo import locate_weights

STEPS = np.array([1, 2, 3, 5, 10, 20])
# With its last layer at zero, a part gives the fixed rule that its training starts from.
PARTS = ('camera.weights', 'forecaster.steps', 'renderer.head')


def psnr_by_step(folder: Path, table: Path) -> dict[str, np.ndarray]:
    inferencer, horizon, rows = VideoPredictionInferencer('anyvideo'), int(STEPS[-1]), []
    for scene in read_scenes(table, folder):
        clip = read(scene.entry, scene.start, scene.start + CONTEXT + horizon)
        context, truth = np.split(to_tensor(clip).numpy(), [CONTEXT])
        (predicted,) = inferencer(clip[:CONTEXT], horizon=horizon)['predictions']
        futures = {
            name: BASELINES[name](context, horizon) for name in ('copy_last', 'flow_extrapolation')
        }
        futures['anyvideo'] = to_tensor(predicted).numpy()
        sampled = (np.broadcast_to(each, truth.shape)[STEPS - 1] for each in futures.values())
        rows.append([score_frames(each, truth[STEPS - 1])[0] for each in sampled])
    return dict(zip(futures, np.mean(rows, axis=0), strict=True))


def score_without(part: str, folder: Path, table: Path) -> dict[str, float]:
    weights = read_weights(locate_weights('anyvideo'))
    for name, tensor in weights.tensors.items():
        weights.tensors[name] = tensor * (not name.startswith(part))
    with tempfile.TemporaryDirectory() as scratch:
        save_weights(path := Path(scratch, 'model.safetensors'), weights)
        return benchmark(path, folder, table)['mean']['model']


if __name__ == '__main__':
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('folder', type=Path)
    parser.add_argument('scenes', type=Path)
    args = parser.parse_args()
    for name, values in psnr_by_step(args.folder, args.scenes).items():
        print(f'{name} at steps {STEPS}: {values.round(2)}', flush=True)
    for part in PARTS:
        print(f'without {part}: {score_without(part, args.folder, args.scenes)}', flush=True)
