"""Apart from support.py, which must import where pytest is not installed."""

import pytest


def slow(*values):
    """Cases that repeat a costly test on other models, and so only `make test-all` runs."""
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]
