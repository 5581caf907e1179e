"""Storing every prediction of a test."""

import pickle
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

import numpy as np
from mmengine.evaluator import BaseMetric
from mmengine.logging import print_log
from torch import Tensor

from mmvidpred.errors import UserError
from mmvidpred.evaluation.gathering import THROUGH_THE_GROUP
from mmvidpred.io.files import PARTIAL, atomic_path
from mmvidpred.io.writing import stream_array


class DumpSamples(BaseMetric):
    """Pickles a list with a dictionary for each clip. It holds them all in memory."""

    default_prefix = ''

    def __init__(self, path: Path) -> None:
        super().__init__(THROUGH_THE_GROUP)
        self.path = path

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:  # a view would be pickled with its whole batch
            tensors = {k: v.cpu().clone() for k, v in sample.items() if isinstance(v, Tensor)}
            self.results.append({**sample, **tensors})

    def compute_metrics(self, results: list) -> dict:
        with atomic_path(self.path) as scratch, scratch.open('wb') as file:
            self.write(results, file)
        print_log(f'The predictions are in {self.path}', 'current')
        return {}

    def write(self, results: list, file: BinaryIO) -> None:
        pickle.dump(results, file)

    def close(self) -> None:
        """Remove whatever the test left unfinished."""


class DumpPredictions(DumpSamples):
    """Writes float32 ``N T C H W``. Each rank streams its clips to a scratch file beside it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.scratch = path.with_name(f'{PARTIAL}{uuid4().hex[:12]}')

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.scratch.open('ab') as file:
            for sample in data_samples:
                if 'pred_future' not in sample:
                    raise UserError(f'{self.path}: this model predicts no frames; dump to a .pkl')
                frames = sample['pred_future'].float().cpu().numpy()
                file.write(frames.tobytes())
                self.results.append((self.scratch.name, frames.shape))

    def write(self, results: list, file: BinaryIO) -> None:
        shape = results[0][1]
        with ExitStack() as stack:
            names = {name for name, _ in results}
            parts = {n: stack.enter_context(self.path.with_name(n).open('rb')) for n in names}
            clips = (np.fromfile(parts[name], 'f4', int(np.prod(shape))) for name, _ in results)
            stream_array(file, clips, (len(results), *shape), 'f4')

    def close(self) -> None:
        self.scratch.unlink(missing_ok=True)


def choose_dump(name: str) -> DumpSamples:
    path = Path(name)
    kinds = {'.npy': DumpPredictions, '.pkl': DumpSamples, '.pickle': DumpSamples}
    if path.suffix.lower() not in kinds:
        raise UserError(f'{path}: --dump needs a name that ends in .npy or .pkl')
    return kinds[path.suffix.lower()](path)
