"""The same as ``mmvidpred train``."""

import sys

from mmvidpred.cli import main

if __name__ == '__main__':
    sys.exit(main(['train', *sys.argv[1:]]))
