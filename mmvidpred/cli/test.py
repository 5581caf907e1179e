"""Score a model beside the trivial baselines, and write WORK_DIR/metrics.json."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmvidpred.cli.options import (
    add_config_options,
    add_launch_options,
    add_lpips_option,
    config_from,
)
from mmvidpred.config import SPLITS
from mmvidpred.errors import UserError
from mmvidpred.zoo import list_models


def add_arguments(parser: ArgumentParser) -> None:
    add_config_options(parser)
    add = parser.add_argument
    add(
        'weights',
        nargs='?',
        help="model.safetensors or a checkpoint; default: a shipped model's own",
    )
    add('--predictions', metavar='FILE.npy', help='score these, of `clips`, in place of a model')
    add('--thresholds', nargs='+', type=float, metavar='VALUE', help='of physical fields, for CSI')
    add('--show', action='store_true', help='open a picture of some predictions')
    add('--show-dir', metavar='DIR', help='for the pictures; default: WORK_DIR/pictures')
    add('--dump', metavar='FILE', help='.npy for the predictions, or .pkl for whole samples')
    add(
        '--split',
        choices=(*SPLITS, 'all'),
        help='default: test, but all of a video folder that the model never trained on',
    )
    add_lpips_option(parser)
    add_launch_options(parser)


def run(args: Namespace) -> None:
    cfg = config_from(args)
    # In a folder with a model of its own, the shipped one's scores would pass for that model's.
    has_own = args.work_dir and (Path(args.work_dir) / 'model.safetensors').exists()
    if args.predictions:
        if args.weights:
            raise UserError('give weights or --predictions, not both')
        cfg.work_dir = args.work_dir or f'{cfg.work_dir}_{Path(args.predictions).stem}'
    elif not args.weights and (name := cfg.get('load_from') or args.config) in list_models():
        cfg.load_from = None
        if not has_own:
            args.weights, cfg.work_dir = name, args.work_dir or f'{cfg.work_dir}_shipped'
            print(f'Testing the weights shipped as {name}')
    is_field = cfg.model.get('fields') is not None
    if args.lpips if is_field else args.thresholds:
        raise UserError('--lpips is for video, and --thresholds for physical fields')
    if args.thresholds:
        cfg.test_evaluator.thresholds = args.thresholds
    if args.lpips:
        cfg.test_evaluator.lpips = args.lpips
    if args.show or args.show_dir:
        cfg.default_hooks.preview = dict(type='PreviewHook', show=args.show, out_dir=args.show_dir)

    from mmvidpred.apis.running import test, test_predictions

    score = test_predictions if args.predictions else test
    score(cfg, args.predictions or args.weights, dump=args.dump, split=args.split)
