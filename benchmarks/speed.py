"""Time and peak memory of each method, through each interface, at each size. Linux only.

Models are untrained and clips are drawn digits; neither changes the work. Training is one
iteration of a recipe's last stage, without data loading.
"""

import argparse
import csv
import ctypes
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import torch
from common import peak_megabytes, time_command
from torch.utils.data import default_collate
from torch.utils.flop_counter import FlopCounterMode

from mmvidpred.apis import init_model
from mmvidpred.apis.export import export_onnx
from mmvidpred.config import load_config
from mmvidpred.engine import VideoRunner
from mmvidpred.engine.checkpoints import current_weights
from mmvidpred.engine.hooks import FreezeHook
from mmvidpred.errors import UserError
from mmvidpred.evaluation import FrameMetrics
from mmvidpred.hardware import choose_dtype, reuse_freed_memory
from mmvidpred.io.pixels import to_uint8
from mmvidpred.io.playback import Playback
from mmvidpred.io.weights import save_weights
from mmvidpred.io.writing import write_frames

SMALL = [f'{method}_kth_small' for method in ('simvp', 'convlstm', 'mcnet', 'drnet')]
INTERFACES = ('train', 'test', 'predict', 'python', 'onnx')
DEVICE = torch.device('cuda' if torch.cuda.is_available() else 'cpu')


def measure(function: Callable[[], object], seconds: float) -> tuple[float, float, int]:
    """The median time of the calls that fit in ``seconds``, the peak MB, and one's operations."""
    if DEVICE.type == 'cuda':
        torch.cuda.reset_peak_memory_stats()
    else:
        ctypes.CDLL(None).malloc_trim(0)
        Path('/proc/self/clear_refs').write_text('5')  # forgets the peak
    with FlopCounterMode(display=False) as counter:  # also the warm-up
        function()
    times: list[float] = []
    while sum(times) < seconds:
        torch.get_device_module(DEVICE).synchronize()
        start = time.perf_counter()
        function()
        torch.get_device_module(DEVICE).synchronize()
        times.append(time.perf_counter() - start)
    if DEVICE.type == 'cuda':
        peak = torch.cuda.max_memory_allocated() / 2**20
    else:
        peak = peak_megabytes(Path('/proc/self/status').read_text())
    return float(np.median(times)), peak, counter.get_total_flops()


def convolution_ceiling() -> float:
    """The operations a second at which this device trains one wide 3×3 convolution."""
    dtype, (clips, width) = (
        choose_dtype('auto', DEVICE),
        (16, 128 if DEVICE.type == 'cpu' else 1024),
    )
    layout = dict(device=DEVICE, dtype=dtype, memory_format=torch.channels_last)
    layer = torch.nn.Conv2d(width, width, 3, padding=1).to(**layout)
    x = torch.randn(clips, width, 32, 32).to(**layout).requires_grad_()

    seconds, _, operations = measure(lambda: layer(x).backward(x.detach()), 1)
    return operations / seconds


class Subject:
    """One config at one size. Each interface returns the function to time."""

    def __init__(self, config: str, size: int, args: argparse.Namespace, folder: Path) -> None:
        self.folder, self.horizon = folder, args.horizon
        options = dict(work_dir=str(folder), log_level='ERROR', val_cfg=None, val_evaluator=None)
        cfg = load_config(config, {**options, 'clip': dict(size=size, horizon=args.horizon)})
        if args.precision:
            cfg.model.precision = cfg.train_cfg.precision = args.precision
        cfg.val_dataloader = None
        cfg.train_dataloader.dataset = dict(type='DrawnDigits', split='train')
        self.runner = VideoRunner.from_cfg(cfg)
        self.weights = folder / 'model.safetensors'
        save_weights(self.weights, current_weights(self.runner, 0))
        self.model = init_model(self.weights, DEVICE.type)

    def clips(self, batch: int) -> dict:
        dataset = self.runner.train_dataloader.dataset
        return default_collate([dataset[index] for index in range(batch)])

    def train(self, data: dict) -> Callable[[], object]:
        """Updates that run every n-th iteration do so here too, over n calls."""
        loop, model, freeze = self.runner.train_loop, self.runner.model, FreezeHook()
        stage = loop.stages[-1]
        freeze.before_train(self.runner)
        freeze.before_stage(self.runner, stage)
        steps = [loop.steps[f'{stage.name}.{name}'] for name in stage.sequence]
        self.cycle = max(step.update.every for step in steps)

        def iterations() -> None:
            for number in range(self.cycle):
                batch = model.prepare(model.data_preprocessor(data)['data_samples'])
                for step in steps:
                    if number % step.update.every == 0:
                        freeze.before_update(self.runner, step.update)
                        step.train([batch])
            freeze.after_train(self.runner)

        return iterations

    def test(self, data: dict) -> Callable[[], object]:
        data = {key: value for key, value in data.items() if key != 'flow'}
        return lambda: FrameMetrics().process(
            data, [sample.to_dict() for sample in self.model.test_step(data)]
        )

    def python(self, data: dict) -> Callable[[], object]:
        context = data['inputs'].to(DEVICE) / 255
        return lambda: self.model.predict(context, self.horizon)

    @cached_property
    def session(self) -> object:
        import onnxruntime

        export_onnx(init_model(self.weights), self.folder / 'model.onnx')
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        return onnxruntime.InferenceSession(self.folder / 'model.onnx', options)

    def onnx(self, data: dict) -> Callable[[], object]:
        """On the CPU and in float32 everywhere; SEE-Net's flow is included."""
        context, session = data['inputs'] / 255, self.session
        inputs = dict(context=lambda: context, flow=lambda: self.model.flow(context))
        names = [entry.name for entry in session.get_inputs()]
        return lambda: session.run(None, {name: inputs[name]().numpy() for name in names})

    def predict(self) -> tuple[float, float]:
        """A cold start of the command, from a video file to a video file."""
        frames = to_uint8(self.clips(1)['inputs'][0] / 255)
        write_frames(self.folder / 'in.mp4', frames, len(frames), Playback())
        files = self.weights, self.folder / 'in.mp4', '--out', self.folder / 'out.mp4'
        return time_command('predict', *files, repeats=1)

    def time(self, interface: str, batch: int, least: float) -> tuple[float, float, float | None]:
        """Seconds for the batch, peak MB and, in training, operations a second."""
        if interface == 'predict':
            return *self.predict(), None
        seconds, peak, operations = measure(getattr(self, interface)(self.clips(batch)), least)
        if interface == 'train':
            return seconds / self.cycle, peak, operations / seconds
        return seconds, peak, None


def main(args: argparse.Namespace) -> None:
    reuse_freed_memory()
    ceiling, table = convolution_ceiling(), csv.writer(sys.stdout, lineterminator='\n')
    print(
        f'{DEVICE}, {torch.get_num_threads()} threads: {ceiling / 1e9:,.0f} GFLOP/s',
        file=sys.stderr,
    )
    table.writerow(['config', 'size', 'interface', 'batch', 'ms_a_clip', 'peak_mb', 'of_ceiling'])
    for config, size in product(args.configs, args.sizes):
        with tempfile.TemporaryDirectory() as folder:
            subject = Subject(config, size, args, Path(folder))
            for interface, batch in product(args.interfaces, args.batches):
                if interface == 'predict' and batch > 1:  # the command takes one input
                    continue
                try:
                    seconds, peak, rate = subject.time(interface, batch, args.seconds)
                except UserError as error:
                    print(f'{config}, {interface}, batch {batch}: {error}', file=sys.stderr)
                    continue
                share = f'{rate / ceiling:.0%}' if rate else ''
                milliseconds = f'{seconds / batch * 1e3:.2f}'
                table.writerow([config, size, interface, batch, milliseconds, round(peak), share])
                sys.stdout.flush()


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add('configs', nargs='*', default=['msnet_kth_subset', 'seenet_kth_subset', *SMALL])
    add('--sizes', nargs='+', type=int, default=[64, 128, 512])
    add('--batches', nargs='+', type=int, default=[1, 16])
    add('--interfaces', nargs='+', choices=INTERFACES, default=INTERFACES)
    add('--horizon', type=int, default=10)
    add('--precision', help="default: the config's own, for training and for prediction")
    add('--seconds', type=float, default=0.5, help='the least to spend on each case')
    main(parser.parse_args())
