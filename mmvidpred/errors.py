"""Errors that a user can act on."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class UserError(ValueError):
    """A fault in a file or setting. The command line prints it as one line."""


class MediaError(UserError):
    """One video, frame folder or array is unusable. A training folder skips it."""


def choices(name: str, valid: Iterable[str]) -> str:
    """List the valid names, leading with the one that ``name`` is closest to."""
    valid = sorted(valid)
    close = get_close_matches(str(name), valid, n=1)
    hint = f"did you mean '{close[0]}'? " if close else ''
    return f'{hint}Valid: {", ".join(valid) or "none"}'


def counted(number: int, noun: str) -> str:
    return f'{number} {noun}{"" if number == 1 else "s"}'


def check_names(kind: str, names: Iterable[str], valid: Collection[str]) -> None:
    """Raise for the first of ``names`` that is not in ``valid``."""
    for name in names:
        if name not in valid:
            raise UserError(f"unknown {kind} '{name}'; {choices(name, valid)}")


def require_extra(extra: str, *modules: str) -> None:
    """Raise, naming the extra that brings them, unless ``modules`` are installed."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise UserError(
            f"{missing[0]} is not installed; install the extra: pip install '.[{extra}]'"
        )
