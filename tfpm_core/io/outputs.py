"""Write outputs whole or not at all.

An output is first written as a draft in a hidden folder, and takes its place only when the job has
succeeded. So a failed run leaves the older file as it was.
"""

import errno
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TextIO

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.errors import TfpmError
from tfpm_core.io.text import is_standard_stream

SCRATCH_PREFIX = ".tfpm-"

_STANDARD_OUTPUT = 1
_DESCRIPTOR_PATH = re.compile(r"(?:/dev|/proc/\d+(?:/task/\d+)?)/fd/(\d+)")
# Linux gives up on a chain of symbolic links at this length too.
_MOST_LINKS = 40


def descriptor_of(path: FilePath) -> int | None:
    """Return the file descriptor that a name such as `-`, `/dev/stderr` or `/dev/fd/3` means."""
    if is_standard_stream(path):
        return _STANDARD_OUTPUT
    # Links are followed one by one, because the last leads on to the file that the shell opened.
    link = Path(path).absolute()
    for _ in range(_MOST_LINKS):
        link = Path(os.path.realpath(link.parent), link.name)
        if found := _DESCRIPTOR_PATH.fullmatch(str(link)):
            return int(found[1])
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def is_stream(path: FilePath) -> bool:
    """Tell whether an output is a descriptor, a pipe or a device, which cannot be replaced."""
    if descriptor_of(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def check_writable(path: FilePath) -> None:
    """Refuse an output file that could not be written, before the work is done."""
    _scratch_for_file(path).cleanup()


class Drafts:
    """A job's outputs. All take their places if the `with` block succeeds, or else none does."""

    def __init__(self) -> None:
        self._scratch_folders = ExitStack()
        self._open_files = ExitStack()
        self._output_of_draft: dict[Path, FilePath] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._scratch_folders:
            # Closing comes first, so that a full disk shows before any file is replaced.
            self._open_files.close()
            if error_type is None:
                self._deliver()

    def file(self, path: FilePath) -> Path:
        """Give a file to write, which is to become `path`."""
        scratch = self._scratch_folders.enter_context(_scratch_for_file(path))
        # The draft keeps the ending, by which writers choose a compression or an image format.
        written = Path(scratch, "draft" + Path(path).suffix)
        self._output_of_draft[written] = path
        return written

    def text(self, path: FilePath) -> TextIO:
        """Give an open file for UTF-8 text, compressed if the name ends in .gz or the like."""
        from xopen import xopen

        handle = xopen(self.file(path), "wt", encoding="utf-8", newline="\n", threads=0)
        return self._open_files.enter_context(handle)

    def _deliver(self) -> None:
        streams = {draft: path for draft, path in self._output_of_draft.items() if is_stream(path)}
        reader_left = None
        for written, path in streams.items():
            try:
                _send(written, path)
            except BrokenPipeError as error:
                # A reader such as `head` has all that it wants, which must not cost the files.
                reader_left = error
        for written, path in self._output_of_draft.items():
            if written not in streams:
                _replace(written, Path(os.path.realpath(path)))
        if reader_left:
            raise reader_left


@contextmanager
def draft(path: FilePath) -> Iterator[Path]:
    """Give a file to write, which becomes `path` only if the block succeeds."""
    with Drafts() as drafts:
        yield drafts.file(path)


@contextmanager
def text_output(path: FilePath) -> Iterator[TextIO]:
    """Give an open text file, which becomes `path` only if the block succeeds."""
    with Drafts() as drafts:
        yield drafts.text(path)


def folder_contents(folder: FilePath) -> list[Path]:
    """List what an output folder holds, apart from what a file system or a killed job left."""
    if not os.path.isdir(folder):
        return []
    return [
        entry
        for entry in Path(folder).iterdir()
        if entry.name != "lost+found" and not entry.name.startswith(SCRATCH_PREFIX)
    ]


@contextmanager
def draft_folder(path: FilePath) -> Iterator[Path]:
    """Give a folder to fill, whose files replace those in `path` only if the block succeeds.

    The caller must first check that `folder_contents(path)` may be lost. A folder that exists is
    itself kept, since it may be a mount point or someone's working directory.
    """
    target = Path(os.path.realpath(file_path("the output", path)))
    exists = target.is_dir()
    # What someone saves there during the job was not checked, and so must stay.
    outdated = folder_contents(target)
    with _scratch_in(target if exists else target.parent, path) as scratch:
        written = Path(scratch, "draft")
        written.mkdir()
        yield written
        if not exists:
            written.rename(target)
            return
        replaced = Path(scratch, "replaced")
        replaced.mkdir()
        moves = {old: replaced / old.name for old in outdated if os.path.lexists(old)}
        moves |= {new: target / new.name for new in written.iterdir()}
        _move_all(moves)


def _move_all(destination_of: dict[Path, Path]) -> None:
    """Move files in order. If that fails or is interrupted, put back those that were moved."""
    with ExitStack() as undo:
        for source, destination in destination_of.items():
            source.rename(destination)
            undo.callback(destination.rename, source)
        undo.pop_all()


def _scratch_for_file(path: FilePath) -> "tempfile.TemporaryDirectory[str]":
    if is_stream(file_path("an output", path)):
        return tempfile.TemporaryDirectory(prefix="tfpm-")
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise TfpmError(f"cannot write {path}: it is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise TfpmError(f"cannot write {path}: it is read-only")
    return _scratch_in(target.parent, path)


def _scratch_in(folder: Path, output: FilePath) -> "tempfile.TemporaryDirectory[str]":
    try:
        return tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder)
    except FileNotFoundError as error:
        raise TfpmError(f"cannot write {output}: its folder does not exist") from error
    except OSError as error:
        raise TfpmError(f"cannot write {output}: {error.strerror}") from error


def _replace(written: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, written)
    try:
        written.replace(target)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        # A file that is mounted into a container can be written, but not replaced.
        shutil.copyfile(written, target)


def _send(written: Path, stream: FilePath) -> None:
    # Opening a descriptor's name anew would erase a log that the shell opened for appending.
    descriptor = descriptor_of(stream)
    if descriptor is not None:
        sys.stdout.flush()
    with (
        written.open("rb") as source,
        open(stream if descriptor is None else os.dup(descriptor), "wb") as destination,
    ):
        shutil.copyfileobj(source, destination)
