"""Write a config's clips to a .npz file, for any other program to predict."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmvidpred.cli.options import add_config_options
from mmvidpred.config import SPLITS, load_config


def add_arguments(parser: ArgumentParser) -> None:
    add_config_options(parser, work_dir=False)
    add = parser.add_argument
    add('--out', type=Path, required=True, metavar='FILE.npz')
    add('--split', choices=(*SPLITS, 'all'), default='test', help='default: test')


def run(args: Namespace) -> None:
    from mmvidpred.apis.clips import write_clips

    cfg = load_config(args.config, args.cfg_options, args.data_root)
    shapes = write_clips(cfg, args.out, args.split)
    print(f'{args.out}: context {shapes["context"]} and future {shapes["future"]}')
