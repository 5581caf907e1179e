"""How well `watch` finds events that are planted in real footage, beside simpler rules.

    python benchmarks/watching.py footage footage/scenes.tsv --ordinary footage/repeated_frames

Rows 1, 3, 5, ... of the table are for choosing settings, and the others are held out.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from mmvidpred.apis import FrameStream, Watcher, init_model
from mmvidpred.apis.benchmark import read_scenes
from mmvidpred.apis.watcher import THRESHOLD
from mmvidpred.evaluation.baselines import BASELINES
from mmvidpred.io.finding import Entry, find_videos
from mmvidpred.io.pixels import fit, to_tensor, within_longest_side

EVENT, LENGTH, FIRST_JUDGED = 20, 30, 10
KINDS = ('appears', 'vanishes', 'speed ×3', 'freezes', 'cut', 'speed ×2')
Rule = Callable[[Iterable[np.ndarray]], list[float]]


def read(entry: Entry, start: int = 0, stop: int | None = None) -> np.ndarray:
    frames = islice(entry.open().frames(start), stop and stop - start)
    return np.stack([fit(frame, within_longest_side(frame.shape[:2]), 3) for frame in frames])


def plant(scene: np.ndarray, other: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """A clip of each of KINDS, with its event at frame EVENT."""
    rng, size = np.random.default_rng(seed), scene.shape[1:3]
    side, before = size[1] // 12, scene[:EVENT]
    top, left = rng.integers(np.subtract(size, side))
    square = cv2.resize(rng.integers(256, size=(8, 8, 3), dtype=np.uint8), (side, side))
    covered = scene[:LENGTH].copy()
    covered[:, top : top + side, left : left + side] = square
    clips = [
        (before, covered[EVENT:]),
        (covered[:EVENT], scene[EVENT : EVENT + 2]),
        (before, scene[EVENT + 2 :: 3][:2]),
        (before, before[[-1, -1]]),
        (before, [fit(frame, size, 3) for frame in other[:2]]),
        (before, scene[EVENT + 1 :: 2][:2]),
    ]
    return dict(zip(KINDS, map(np.concatenate, clips), strict=True))


class BaselineStream(FrameStream):
    """Predicts by one of BASELINES; its model only says how frames are sized."""

    baseline: str

    def push(self, frame: np.ndarray) -> None:
        self.recent = [self.recent[-1] if self.seen else frame, frame]
        self.seen += 1

    def predict(self, horizon: int = 1) -> Iterator[np.ndarray]:
        frames = BASELINES[self.baseline](to_tensor(np.stack(self.recent)).numpy(), 1)
        yield np.ascontiguousarray(frames[0].transpose(1, 2, 0) * 255 + 0.5, np.uint8)


def watching(stream: FrameStream) -> Rule:
    def surprises(frames: Iterable[np.ndarray]) -> list[float]:
        return [reading.surprise or 0 for reading in map(Watcher(stream), frames)]

    return surprises


def mog2(frames: Iterable[np.ndarray]) -> list[float]:
    """How much the foreground's share changes from one frame to the next."""
    subtractor = cv2.createBackgroundSubtractorMOG2()
    shares = [(subtractor.apply(frame) == 255).mean() for frame in frames]
    return np.abs(np.diff(shares, prepend=0)).tolist()


def measure(rule: Rule, scenes: list[np.ndarray], seeds: int) -> dict[str, list[float]]:
    """Each event's surprise in its first two frames, and that of each ordinary frame."""
    found = defaultdict(list)
    for index, scene in enumerate(scenes):
        found['ordinary'] += rule(scene)[FIRST_JUDGED:]
        for seed in range(seeds):
            clips = plant(scene, scenes[index - 1], seed * len(scenes) + index)
            for kind in KINDS[:2] if seed else KINDS:  # only the square is random
                values = rule(clips[kind])
                found[kind].append(max(values[EVENT : EVENT + 2]))
                if kind == 'appears':
                    found['peak'].append(np.argmax(values[FIRST_JUDGED:]) == EVENT - FIRST_JUDGED)
    return found


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument('folder', type=Path)
    parser.add_argument('scenes', type=Path)
    parser.add_argument('--ordinary', type=Path, help='a folder of more videos without events')
    parser.add_argument('--model', default='anyvideo')
    parser.add_argument('--seeds', type=int, default=3, help='places of the square in each scene')
    args = parser.parse_args()
    scenes = [read(s.entry, s.start, s.stop) for s in read_scenes(args.scenes, args.folder)]
    entries = find_videos(args.ordinary).videos.values() if args.ordinary else ()
    more = [read(entry) for entry in entries]
    model = init_model(args.model)
    rules = {'model': watching(FrameStream(model)), 'MOG2': mog2}
    for name in ('flow_extrapolation', 'copy_last'):
        stream = BaselineStream(model)
        stream.baseline, rules[name] = name, watching(stream)

    print(' | '.join(['rule', 'half', 'threshold', 'peak', *KINDS, 'ordinary', 'with more']))
    for name, rule in rules.items():
        halves = [measure(rule, scenes[first::2], args.seeds) for first in (0, 1)]
        others = [value for video in more for value in rule(video)[FIRST_JUDGED:]]
        # The others get the threshold that flags 1% of the tuning half's ordinary frames.
        threshold = THRESHOLD if name == 'model' else np.quantile(halves[0]['ordinary'], 0.99)
        for half, found in zip(('tuning', 'held out'), halves, strict=True):
            columns = [found[kind] for kind in (*KINDS, 'ordinary')] + [found['ordinary'] + others]
            shares = [np.mean(found['peak']), *(np.mean(np.greater(c, threshold)) for c in columns)]
            print(name, half, f'{threshold:.2f}', *(f'{s:.1%}' for s in shares), sep=' | ')


if __name__ == '__main__':
    main()
