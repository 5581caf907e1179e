"""Time the commands on short, long and large videos, and the metrics. Linux only."""

import argparse
import tempfile
from pathlib import Path

import av
import numpy as np
from common import median_seconds, time_command


def report(label: str, *arguments: object) -> None:
    print('{:38} {:5.2f} s {:5.0f} MB'.format(label, *time_command(*arguments)), flush=True)


def film(path: Path, height: int, width: int, repeats: int) -> Path:
    """Two seconds of a moving ramp, repeated without encoding them again."""
    with av.open(path, 'w') as container:
        stream = container.add_stream('libx264', 25, {'preset': 'ultrafast'})
        stream.height, stream.width = height, width
        ramp = np.broadcast_to(np.arange(width)[:, None], (height, width, 3))
        frames = (av.VideoFrame.from_ndarray((ramp + 4 * t).astype(np.uint8)) for t in range(50))
        packets = [packet for frame in (*frames, None) for packet in stream.encode(frame)]
        for index, original in enumerate(packets * repeats):
            packet = av.Packet(bytes(original))
            packet.stream, packet.time_base = stream, original.time_base
            packet.pts = packet.dts = index
            packet.is_keyframe, packet.duration = original.is_keyframe, 1
            container.mux(packet)
    return path


def time_metrics() -> None:
    import cv2

    from mmvidpred.evaluation import score_frames

    cv2.setNumThreads(1)
    first, second = np.random.default_rng(0).random((2, 20, 1, 128, 128), np.float32)
    seconds = median_seconds(lambda: score_frames(first, second), 20)
    print(f'four metrics of a 128×128 frame, one core: {seconds / 20 * 1e3:.3f} ms')


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('weights')
    weights = parser.parse_args().weights
    report('--help', '--help')
    with tempfile.TemporaryDirectory() as folder:
        cases = {
            '2 s at 640×480': (480, 640, 1),
            '2 hours at 640×480': (480, 640, 3600),
            '2 s at 1920×1080': (1080, 1920, 1),
        }
        for label, shape in cases.items():
            video, out = film(Path(folder, 'in.mp4'), *shape), Path(folder, 'out.mp4')
            report(
                f'predict 30 frames, {label}',
                'predict',
                weights,
                video,
                '--horizon',
                30,
                '--out',
                out,
            )
    time_metrics()
