"""Say when and where a video does something that a model did not foresee."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmvidpred.cli.options import add_device_option, add_model_options
from mmvidpred.errors import UserError, counted


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser, horizon=False)
    add = parser.add_argument
    add('input', help='what predict reads, or - for a video stream on standard input')
    add('--out', type=Path, metavar='FILE.csv', help='a row for each frame, written as it goes')
    add('--video', type=Path, metavar='FILE.mp4', help='the footage with boxes and the curve')
    add('--threshold', type=float, default=1.05, help='flag a greater surprise; default: 1.05')
    add_device_option(parser)


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds, 2), 60)
    return f'{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:05.2f}'


def run(args: Namespace) -> int:
    for path, suffix in ((args.out, '.csv'), (args.video, '.mp4')):
        if path and path.suffix.lower() != suffix:
            raise UserError(f'{path}: the name must end in {suffix}')

    from mmvidpred.apis.loading import init_predictor
    from mmvidpred.apis.watcher import Watcher
    from mmvidpred.apis.watching import watch
    from mmvidpred.hardware import choose_device, reuse_freed_memory
    from mmvidpred.io.feed import open_feed
    from mmvidpred.io.files import protect_inputs

    def warn(message: str) -> None:
        print(
            f'warning: {source.name}: {message.removeprefix(f"{source.name}: ")}', file=sys.stderr
        )

    reuse_freed_memory()
    model = init_predictor(args.model, str(choose_device(args.device)), args.config)
    watcher, source = Watcher(model, threshold=args.threshold), open_feed(args.input)
    protect_inputs(filter(None, [args.out, args.video]), [*source.files, args.model])
    outcome = watch(watcher, source, args.out, args.video, warn)

    if outcome.signal:
        warn(f'interrupted; all {outcome.frames} frames so far are kept')
    elif not outcome.judged:
        warn('too short to learn what is usual, so no frame could be flagged')
    events = counted(len(outcome.events), 'event')
    print(f'{source.name}: {counted(outcome.frames, "frame")}, {events}')
    for event in outcome.events:
        first, last, peak = event.first, event.last, event.peak
        x, y, width, height = peak.box or (0,) * 4
        print(
            f'{_clock(first.time)} to {_clock(last.time)}  frames {first.frame}–{last.frame}  '
            f'surprise {peak.surprise:.1f}  {width}×{height} at ({x}, {y})'
        )
    return 128 + outcome.signal if outcome.signal else int(outcome.fault is not None)
