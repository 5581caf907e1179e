"""Predict how a video, a folder of frames or an array goes on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmvidpred.cli.options import add_device_option, add_model_options


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    add = parser.add_argument
    add('input', help='a video file, a folder of numbered frames, or a .npy array')
    add('--out', required=True, metavar='FILE', help='.mp4, .gif, .png (a strip), .npy or a folder')
    add('--start', type=int, metavar='FRAME', help='where the context begins, counted from 0')
    add('--compare', action='store_true', help='with --start: put the true frames beside them')
    add('--no-detail', action='store_true', help="only enlarge the model's frames")
    add_device_option(parser)


def _describe(shape: tuple[int, ...]) -> str:
    return f'{shape[1]}×{shape[0]} {"grey" if shape[2] == 1 else "colour"}'


def run(args: Namespace) -> None:
    from mmvidpred.apis import VideoPredictionInferencer
    from mmvidpred.apis.fields import FieldForecast
    from mmvidpred.io.writing import check_output

    check_output(Path(args.out), sources=[args.input, args.model])
    inferencer = VideoPredictionInferencer(args.config, args.model, args.device)
    options = dict(horizon=args.horizon, start=args.start, out=args.out, compare=args.compare)
    (result,) = inferencer(args.input, True, detail=not args.no_detail, **options)['predictions']
    if isinstance(result, FieldForecast):
        print(f'{args.out}: {result.horizon} frames after frame {result.times[-1]}')
        return

    seen = len(result.context)
    span = (
        f'the last {seen} frames'
        if args.start is None
        else f'frames {args.start}–{args.start + seen - 1}'
    )
    given, used = _describe(result.shape), _describe(result.context.shape[1:])
    form = given if given == used else f"converted from {given} to the model's {used}"
    print(f'{args.input}: {span}, {form}')
    if scores := result.scores():
        print('frame  PSNR (dB)    SSIM   copy-last PSNR    SSIM')
        columns = [scores[name][score] for name in scores for score in ('psnr', 'ssim')]
        for step, row in enumerate(zip(*columns, strict=True), start=1):
            print('{:+5}  {:9.2f}  {:6.4f}  {:15.2f}  {:6.4f}'.format(step, *row))
    height, width = result.shape[:2]
    print(f'{args.out}: {result.horizon} frames, {width}×{height}, {float(result.fps):g} fps')
