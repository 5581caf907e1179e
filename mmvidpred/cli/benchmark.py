"""Score a model on a folder of videos at their own shape, beside flow extrapolation."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmvidpred.cli.options import add_device_option, add_lpips_option, add_model_options
from mmvidpred.errors import UserError, counted

COLUMNS = dict(psnr=('PSNR (dB)', 2), ssim=('SSIM', 3), lpips=('LPIPS', 3))


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser, horizon=False)
    add = parser.add_argument
    add('folder', help='of videos')
    add('--scenes', metavar='FILE', help='a .tsv or .csv of file, start and stop; default: all')
    add('--out', type=Path, metavar='FILE', help='a .json for every figure')
    add_lpips_option(parser)
    add_device_option(parser)


def run(args: Namespace) -> None:
    from mmvidpred.apis.benchmark import benchmark
    from mmvidpred.io.files import protect_inputs, write_json

    if args.out:
        if args.out.suffix.lower() != '.json':
            raise UserError(f'{args.out}: --out needs a name that ends in .json')
        protect_inputs([args.out], [args.scenes, args.config])
    report = benchmark(args.model, args.folder, args.scenes, args.lpips, args.device, args.config)
    rows = dict(report['scenes'])
    rows[f'Mean of {counted(len(rows), "scene")}'] = report['mean']
    width, scores = max(map(len, rows)), list(report['mean']['model'])
    print('The footage benchmark, 10→5. Each score: the model, copy-last, flow extrapolation')
    print(' ' * width + ''.join(f'{COLUMNS[score][0]:>24}' for score in scores))
    for name, row in rows.items():
        groups = (''.join(f'{c[s]:7.{COLUMNS[s][1]}f}' for c in row.values()) for s in scores)
        print('   '.join([f'{name:{width}}', *groups]))
    for line in [*(f'Left out {k}: {v}' for k, v in report['problems'].items()), *report['notes']]:
        print(line)
    if args.out:
        write_json(args.out, report)
