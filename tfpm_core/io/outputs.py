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
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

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


@contextmanager
def draft(path: FilePath) -> Iterator[Path]:
    """Give a file to write, which becomes `path` only if the block succeeds."""
    with _scratch_for_file(path) as scratch:
        # The draft keeps the ending, by which writers choose a compression or an image format.
        written = Path(scratch, "draft" + Path(path).suffix)
        yield written
        if is_stream(path):
            _send(written, path)
        else:
            _replace(written, Path(os.path.realpath(path)))


@contextmanager
def text_output(path: FilePath) -> Iterator[TextIO]:
    """Write UTF-8 text through a draft, compressed if the name ends in .gz or the like."""
    from xopen import xopen

    with (
        draft(path) as written,
        xopen(written, "wt", encoding="utf-8", newline="\n", threads=0) as handle,
    ):
        yield handle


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
    with _scratch_in(target if exists else target.parent, path) as scratch:
        written = Path(scratch, "draft")
        written.mkdir()
        yield written
        if not exists:
            written.rename(target)
            return
        replaced = Path(scratch, "replaced")
        replaced.mkdir()
        for old in folder_contents(target):
            old.rename(replaced / old.name)
        for new in list(written.iterdir()):
            new.rename(target / new.name)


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
