"""Folders in which outside programs work, and the check that the disk did not fill under them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tfpm_core.errors import ERRORS_OF_NO_ROOM, TfpmError
from tfpm_core.external.programs import ProgramError

# A disk that cannot take this much more has probably cut a program's output short.
_BYTES_OF_ROOM = 256 * 1024


class NoRoomError(TfpmError):
    """A disk is full, or the user's quota is spent."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Give a folder in TMPDIR that is deleted afterwards. `needing_room` should guard its use."""
    with _naming_a_full_disk(_temporary_place()):
        scratch = tempfile.TemporaryDirectory(prefix="tfpm-", ignore_cleanup_errors=True)
    with scratch as name:
        yield Path(name)


@contextmanager
def working_folder() -> Iterator[Path]:
    """Give a scratch folder for a block that writes nowhere else, guarded by `needing_room`."""
    with scratch_folder() as folder, needing_room(folder):
        yield folder


@contextmanager
def needing_room(folder: Path, output: object = None) -> Iterator[None]:
    """Refuse the work of a block that writes in `folder`, if the disk became full.

    On a full disk `psiblast` reports success and leaves part of a file, or none, which would pass
    for a search with no hit. So the disk is tried after the block, whether it failed or not.

    Args:
        folder: Where the block writes.
        output: The user's name for that place, unless it is in TMPDIR.

    Raises:
        NoRoomError: The disk is full. This takes the place of a program's own failure.
    """
    place = _temporary_place() if output is None else str(output)
    with _naming_a_full_disk(place):
        try:
            yield
        except ProgramError:
            _try_to_write(folder)
            raise
        _try_to_write(folder)


def _temporary_place() -> str:
    return f"the temporary folder {tempfile.gettempdir()} (TMPDIR can name another)"


def _try_to_write(folder: Path) -> None:
    # Asking for the free space would miss a quota.
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(bytes(_BYTES_OF_ROOM))


@contextmanager
def _naming_a_full_disk(place: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in ERRORS_OF_NO_ROOM:
            raise
        raise NoRoomError(f"there is no room to write in {place}: {error.strerror}") from error
