"""Checks of the values that callers give a stage, so that a slip is named before any work is done.

Each check returns a plain Python value, also for a NumPy one, so that it can be stored as JSON.
"""

import math
import os
from collections.abc import Collection
from numbers import Integral, Real
from typing import TypeVar

from tfpm_core.errors import TfpmError

FilePath = str | os.PathLike[str]

Choice = TypeVar("Choice")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` if it is a whole number within the limits.

    >>> whole_number("--folds", 1, least=2)
    Traceback (most recent call last):
    tfpm_core.errors.TfpmError: --folds must be 2 or more, not 1
    """
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TfpmError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if most is None and number < least:
        raise TfpmError(f"{name} must be {least:,} or more, not {number}")
    if most is not None and not least <= number <= most:
        raise TfpmError(f"{name} must be from {least:,} to {most:,}, not {number}")
    return number


def positive_number(name: str, value: object, below: float = math.inf) -> float:
    """Return `value` if it is a number above 0, and under `below` where that is given."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TfpmError(f"{name} must be a number, not {value!r}")
    number = float(value)
    if not number > 0:
        raise TfpmError(f"{name} must be above 0, not {number:g}")
    if below < math.inf and number >= below:
        raise TfpmError(f"{name} must be below {below:g}, not {number:g}")
    return number


def true_or_false(name: str, value: object) -> bool:
    """Return `value` if it is True or False. Text such as "False" would otherwise count as true."""
    if str(value) not in ("True", "False") or isinstance(value, str):
        raise TfpmError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[Choice]) -> Choice:
    """Return the choice that equals `value`."""
    if isinstance(value, str | Integral):
        for choice in choices:
            if choice == value:
                return choice
    raise TfpmError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def file_path(name: str, value: object) -> FilePath:
    """Return `value` if it is a file's name, as text or as a path."""
    if not isinstance(value, str | os.PathLike):
        raise TfpmError(f"{name} must be the name of a file, not a {type(value).__name__}")
    if not os.fspath(value):
        raise TfpmError(f"{name} must be the name of a file, and is empty")
    return value
