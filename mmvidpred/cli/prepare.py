"""Download a public data set; run it again to continue after an interruption."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

DEFAULT_ROOTS = {'kth': 'data/kth', 'mmnist': 'data/mnist'}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument('dataset', choices=DEFAULT_ROOTS)
    parser.add_argument('--data-root', metavar='DIR', help='default: data/kth or data/mnist')
    parser.add_argument('--mirror', metavar='URL', help='fetch every file from under this URL')


def run(args: Namespace) -> None:
    from mmvidpred.datasets.prepare import prepare

    root = Path(args.data_root or DEFAULT_ROOTS[args.dataset])
    prepare(args.dataset, root, args.mirror)
    print(f'{args.dataset} is ready in {root}')
