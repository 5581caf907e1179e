"""The footage benchmark: any model on any folder of videos, at the videos' own shape."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from mmvidpred.apis.inferencer import VideoPredictionInferencer
from mmvidpred.apis.loading import require_video
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.datasets.signatures import Signature, hash_words, sign_frame
from mmvidpred.errors import MediaError, UserError
from mmvidpred.evaluation.baselines import BASELINES
from mmvidpred.evaluation.scores import score_frames, ssim
from mmvidpred.hardware import choose_device
from mmvidpred.io.finding import Entry, find_videos
from mmvidpred.io.pixels import fit, to_tensor, within_longest_side
from mmvidpred.io.sources import Source
from mmvidpred.io.weights import read_weights
from mmvidpred.lpips import LPIPS, SMALLEST_SIDE
from mmvidpred.zoo import locate_weights

CONTEXT, HORIZON = 10, 5
LENGTH = CONTEXT + HORIZON
SAMPLED = [0, 2, 4]  # the predicted frames on which SSIM and LPIPS are taken
CANDIDATES = ('model', 'copy_last', 'flow_extrapolation')


@dataclass
class Scene:
    """A range of one video's frames; ``stop`` is excluded, and None is the video's end."""

    file: str
    entry: Entry
    start: int = 0
    stop: int | None = None

    @property
    def name(self) -> str:
        return self.file if self.stop is None else f'{self.file} {self.start}–{self.stop}'


def read_scenes(path: Path, folder: Path) -> list[Scene]:
    """From a table with the columns ``file``, ``start`` and ``stop``."""
    try:
        lines = path.read_text('utf-8-sig').splitlines()
        rows = csv.DictReader(lines, delimiter=',' if path.suffix.lower() == '.csv' else '\t')
        ranges = [(row['file'].strip(), int(row['start']), int(row['stop'])) for row in rows]
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f'{path}: needs the headings file, start and stop, and whole numbers under the last '
            'two; in UTF-8, with tabs between columns, or commas in a .csv'
        ) from error
    for file, start, stop in ranges:
        if start < 0 or stop - start < LENGTH:
            raise UserError(f'{path}: {file} {start}–{stop} is not a range of {LENGTH} frames')
    return [Scene(file, Entry.of_file(folder / file), *ends) for file, *ends in ranges]


def _shrunk(frame: np.ndarray) -> np.ndarray:
    return fit(frame, within_longest_side(frame.shape[:2]), frame.shape[2])


def _clips(scene: Scene, source: Source) -> list[np.ndarray]:
    """The first and the last LENGTH frames of a scene."""
    wanted = None if scene.stop is None else scene.stop - scene.start
    frames = enumerate(islice(source.frames(scene.start), wanted), start=scene.start)
    first = list(islice(frames, LENGTH))
    last = deque(first, LENGTH)
    last.extend(frames)
    if len(first) < LENGTH or (scene.stop and last[-1][0] + 1 < scene.stop):
        raise MediaError(f'too short: it ends before frame {scene.stop or LENGTH}')
    for gap, where in source.gaps.items():
        if any(clip[0][0] < gap <= clip[-1][0] for clip in (first, last)):
            raise MediaError(f'frames are missing {where}')
    return [np.stack([_shrunk(frame) for _, frame in clip]) for clip in (first, last)]


def _refuse_trained(scene: Scene, source: Source, record: TrainingRecord, model: Path) -> None:
    if record.signatures:
        frames = np.stack([sign_frame(frame) for frame in source.frames()])
        first_new = record.first_new_frames([Signature(frames, hash_words(scene.file))], model)
        if first_new.get(0, 0) > scene.start:
            raise MediaError('repeats frames that the model trained on')


def _score(
    inferencer: VideoPredictionInferencer, clip: np.ndarray, lpips: LPIPS | None
) -> dict[str, np.ndarray]:
    """Score -> its value for each of CANDIDATES."""
    (predicted,) = inferencer(clip[:CONTEXT], horizon=HORIZON)['predictions']
    context, truth = np.split(to_tensor(clip).numpy(), [CONTEXT])
    futures = [to_tensor(predicted).numpy()]
    futures += [
        np.broadcast_to(BASELINES[name](context, HORIZON), truth.shape) for name in CANDIDATES[1:]
    ]

    def grey(frames: np.ndarray) -> Iterator[np.ndarray]:
        for frame in np.ascontiguousarray(frames[SAMPLED].transpose(0, 2, 3, 1)):
            yield fit(frame, frame.shape[:2], 1).transpose(2, 0, 1)

    scores = dict(
        psnr=np.array([score_frames(each, truth)[0].mean() for each in futures]),
        ssim=np.array(
            [np.mean(list(map(ssim, grey(each), grey(truth), strict=True))) for each in futures]
        ),
    )
    if lpips:
        sampled = [futures[0][SAMPLED], context[-1:], futures[2][SAMPLED]]
        scores['lpips'] = lpips(sampled, truth[SAMPLED]).mean(axis=1)
    return scores


def benchmark(
    model: str | Path,
    folder: str | Path,
    scenes: str | Path | None = None,
    lpips: bool | str = False,
    device: str | None = None,
    config: str | Path | None = None,
) -> dict[str, Any]:
    """Score the first and last 10→5 clip of each scene, beside two baselines.

    Args:
        scenes: A table of ranges, all of which must be usable. Without, each video is a scene,
            and unusable ones are listed under ``problems``.
        lpips: True downloads its weights, and a name reads them from that folder.
    """
    folder, weights = Path(folder), locate_weights(model)
    if not folder.exists():
        raise UserError(f'{folder}: no such folder')
    if scenes:
        chosen, problems = read_scenes(Path(scenes), folder), {}
    else:
        listing = find_videos(folder)
        chosen, problems = [Scene(*each) for each in listing.videos.items()], listing.problems
    inferencer = VideoPredictionInferencer(config, weights, device)
    require_video(inferencer.model)
    if (needed := inferencer.model.fewest_frames) > CONTEXT:
        raise UserError(f'{model}: needs {needed} frames of context; the benchmark gives {CONTEXT}')
    record = TrainingRecord.stored_in(read_weights(weights).training)
    metric = LPIPS.pretrained(lpips).to(choose_device(device)) if lpips else None

    rows = {}
    for scene in tqdm(chosen, unit='scene', disable=None):
        try:
            source = scene.entry.open()
            first, last = _clips(scene, source)
            if min(first.shape[1:3]) < SMALLEST_SIDE:
                raise MediaError(f'too small: a side is under {SMALLEST_SIDE} pixels')
            _refuse_trained(scene, source, record, weights)
        except MediaError as error:
            cause = str(error).removeprefix(f'{folder / scene.file}: ')
            if scenes:
                raise UserError(f'{folder / scene.name}: {cause}') from error
            problems[scene.name] = cause
            continue
        scores, later = _score(inferencer, first, metric), _score(inferencer, last, None)
        scores |= {name: (scores[name] + values) / 2 for name, values in later.items()}
        rows[scene.name] = {
            candidate: {name: float(values[index]) for name, values in scores.items()}
            for index, candidate in enumerate(CANDIDATES)
        }
    if not rows:
        causes = ''.join(f'; {name}: {cause}' for name, cause in [*problems.items()][:1])
        raise UserError(f'{scenes or folder}: no scene to score{causes}')
    means = {
        candidate: {n: float(np.mean([row[candidate][n] for row in rows.values()])) for n in scores}
        for candidate in CANDIDATES
    }
    notes = ['These weights are from version 0.2.0, and may have trained on these videos']
    return dict(mean=means, scenes=rows, problems=problems, notes=notes if record.unsigned else [])
