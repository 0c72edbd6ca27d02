"""The package's one exception, and wording that its messages share."""

import errno
from collections.abc import Iterable

# A full disk, a spent quota, and a file that has reached the size allowed.
ERRORS_OF_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class TfpmError(Exception):
    """A job cannot be done. The message is one line that names the cause."""


def some_of(names: Iterable[object], shown: int = 5) -> str:
    """List the first few names for a message.

    >>> some_of("abcd", shown=2)
    'a, b and 2 more'
    """
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - shown} more" if len(texts) > shown else ""
    return ", ".join(texts[:shown]) + rest


def check_version(what: str, found: object, supported: int) -> None:
    """Refuse a stored file that a later release wrote."""
    if not isinstance(found, int) or found > supported:
        raise TfpmError(
            f"{what} has format version {found}, and this release reads up to {supported}: "
            "upgrade tfpm-core"
        )
