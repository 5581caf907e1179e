"""Time `anyvideo` on one new frame and one prediction, and `watch` on whole videos. Linux only."""

import argparse
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from common import median_seconds, time_command
from interfaces import film

from mmvidpred.apis import FrameStream
from mmvidpred.datasets.scenes import generate_scene
from mmvidpred.hardware import reuse_freed_memory

SIZES = (180, 320), (360, 640), (720, 1280), (1080, 1920)


def stepper(size: tuple[int, int]) -> Callable[[], object]:
    scene = generate_scene(1, 10, size)
    stream, frames = FrameStream('anyvideo'), cycle([*scene, *scene[-2:0:-1]])
    stream.push(next(frames))

    def step() -> object:
        stream.push(next(frames))
        return next(stream.predict())

    return step


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('videos', nargs='*', help='to watch, besides a made-up one')
    parser.add_argument('--minutes', type=float, default=1, help='of the made-up one')
    args = parser.parse_args()
    reuse_freed_memory()
    for height, width in SIZES:
        seconds = median_seconds(stepper((height, width)), 30, warm_up=8)
        print(f'push and predict at {width}×{height}: {1000 * seconds:.1f} ms', flush=True)
    with tempfile.TemporaryDirectory() as folder:
        made_up = film(Path(folder, 'ramp.mp4'), 360, 640, round(30 * args.minutes))
        table = Path(folder, 'frames.csv')
        for video in (*args.videos, made_up):
            seconds, memory = time_command('watch', 'anyvideo', video, '--out', table, repeats=1)
            frames = len(table.read_bytes().splitlines()) - 1
            print(f'watch {Path(video).name}: {frames / seconds:.0f} frames/s, {memory:.0f} MB')
