import sys

from mmvidpred.cli import main

sys.exit(main())
