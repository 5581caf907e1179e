"""Rank tested runs on one page, with intervals, curves and animations."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add('runs', nargs='+', metavar='RUN', help='the work folder of a test')
    add('--out', required=True, metavar='DIR', help='for index.html, the tables and the plot')
    add('--names', nargs='+', metavar='NAME', help="one for each run; default: the folders' names")
    add('--by', metavar='SCORE', help='psnr (the default), ssim, mse, mae or lpips')
    add('--lpips', action='store_true', help='refuse a run that was tested without --lpips')


def run(args: Namespace) -> None:
    from mmvidpred.comparison import compare

    print(compare(args.runs, args.out, args.names, args.by, args.lpips))
    print(f'The page is {Path(args.out) / "index.html"}')
