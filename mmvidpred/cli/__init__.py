"""The ``mmvidpred`` command. Each subcommand imports what it needs only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from mmvidpred import __version__
from mmvidpred.cli import (
    analyze,
    benchmark,
    clips,
    compare,
    export,
    predict,
    prepare,
    test,
    train,
    watch,
)
from mmvidpred.errors import UserError

COMMANDS = (train, test, predict, watch, export, benchmark, clips, compare, analyze, prepare)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser('mmvidpred', description='Video prediction for OpenMMLab.')
    parser.add_argument('--version', action='version', version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar='COMMAND')
    for module in COMMANDS:
        name = module.__name__.rpartition('.')[2]
        command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding='utf-8', errors='backslashreplace')
    args = build_parser().parse_args(argv)
    try:
        return args.run(args) or 0
    except (UserError, OSError) as error:
        if os.environ.get('MMVIDPRED_DEBUG'):
            raise
        # An error from a loader worker arrives behind that worker's traceback.
        message = str(error).strip().rpartition('UserError: ')[2]
        print(f'error: {message}', file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
