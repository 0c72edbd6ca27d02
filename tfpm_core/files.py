"""Reading text, and writing outputs whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tfpm_core.errors import TfpmError

FilePath = str | os.PathLike[str]
STANDARD_STREAM = "-"

_OTHER_FORMATS = {
    "{\\rtf": "RTF, not plain text; save it as plain text",
    "PK\x03\x04": "a zip archive (or a Word or Excel file), not plain text",
    "%PDF": "a PDF, not plain text",
}


def display_name(path: FilePath) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def read_lines(path: FilePath, longest: int = 1 << 22) -> Iterator[str]:
    """Yield the lines of a plain or compressed UTF-8 file; longer ones come in pieces."""
    from xopen import xopen

    name = display_name(path)
    try:
        with xopen(path, "rt", encoding="utf-8-sig", errors="replace", threads=0) as handle:
            line = handle.readline(longest)
            for start, description in _OTHER_FORMATS.items():
                if line.startswith(start):
                    raise TfpmError(f"{name} is {description}")
            # an entry cut from an HH-suite or MMseqs2 database ends in one NUL
            while line and (line != "\0" or handle.read(1)):
                if "\0" in line:
                    raise TfpmError(f"{name} is not UTF-8 text; save it as plain UTF-8 text")
                yield line
                line = handle.readline(longest)
    except EOFError as error:
        raise TfpmError(f"{name}: the compressed file is cut short") from error
    except TfpmError:
        raise
    except Exception as error:  # each decompressor has an error class of its own
        cause = getattr(error, "strerror", None) or f"the compressed file is damaged ({error})"
        raise TfpmError(f"cannot read {name}: {cause}") from error


def check_distinct(inputs: Iterable[FilePath | None], outputs: Iterable[FilePath | None]) -> None:
    """Refuse an output that would replace an input, or another output."""
    taken = {os.path.realpath(path): "an input" for path in inputs if path}
    taken.pop(os.path.realpath(STANDARD_STREAM), None)
    for path in filter(None, outputs):
        real = os.path.realpath(path)
        if real in taken and real != os.devnull:
            raise TfpmError(f"the output {path} is also {taken[real]}; choose another name")
        taken[real] = "another output"


def is_stream(path: FilePath) -> bool:
    if path in (STANDARD_STREAM, "/dev/stdout"):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _scratch_beside(path: FilePath, folder: bool) -> "tempfile.TemporaryDirectory[str]":
    if is_stream(path):
        return tempfile.TemporaryDirectory(prefix="tfpm-")
    target = Path(os.path.realpath(path))
    if target.is_dir() and not folder:
        raise TfpmError(f"cannot write {path}: it is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise TfpmError(f"cannot write {path}: it is read-only")
    try:
        return tempfile.TemporaryDirectory(prefix=".tfpm-", dir=target.parent)
    except FileNotFoundError as error:
        raise TfpmError(f"cannot write {path}: its folder does not exist") from error
    except OSError as error:
        raise TfpmError(f"cannot write {path}: {error.strerror}") from error


def check_writable(path: FilePath) -> None:
    _scratch_beside(path, folder=False).cleanup()


@contextmanager
def draft(path: FilePath, folder: bool = False) -> Iterator[Path]:
    """Give a path to write to, which becomes `path` only if the block succeeds.

    Standard output, pipes and devices get the finished bytes, so they never see half a result.
    """
    target, scratch = Path(os.path.realpath(path)), _scratch_beside(path, folder)
    with scratch:
        written = Path(scratch.name, "draft" + Path(path).suffix)
        if folder:
            written.mkdir()
        yield written
        if is_stream(path):
            _send(written, path)
            return
        if target.exists():
            shutil.copymode(target, written)
            if folder:
                target.rename(Path(scratch.name, "replaced"))
        written.replace(target)


def _send(written: Path, stream: FilePath) -> None:
    with written.open("rb") as source:
        if stream in (STANDARD_STREAM, "/dev/stdout"):
            shutil.copyfileobj(source, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with open(stream, "wb") as destination:
                shutil.copyfileobj(source, destination)


@contextmanager
def text_output(path: FilePath) -> Iterator[TextIO]:
    """Write UTF-8 text through a draft, compressed if the name ends in .gz or the like."""
    from xopen import xopen

    with (
        draft(path) as written,
        xopen(written, "wt", encoding="utf-8", newline="\n", threads=0) as handle,
    ):
        yield handle
