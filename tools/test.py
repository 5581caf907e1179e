"""The same as ``mmvidpred test``."""

import sys

from mmvidpred.cli import main

if __name__ == '__main__':
    sys.exit(main(['test', *sys.argv[1:]]))
