"""Read a file, whether it is plain or compressed, and its text line by line."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.errors import TfpmError

STANDARD_STREAM = "-"

# A longer line comes in pieces, so that a chromosome on one line cannot fill the memory.
_LONGEST_PIECE = 4_000_000
# Excel's "Unicode text" starts with one of these.
_MARKS_OF_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# The first characters of files that people mistake for plain text.
_NOT_PLAIN_TEXT = {
    "{\\rtf": "RTF, not plain text; save it as plain text",
    "PK\x03\x04": "a zip archive (or a Word or Excel file), not plain text",
    "%PDF": "a PDF, not plain text",
}


def is_standard_stream(path: FilePath) -> bool:
    return os.fspath(path) == STANDARD_STREAM


def display_name(path: FilePath) -> str:
    """Name an input in a message."""
    path = file_path("an input", path)
    return "standard input" if is_standard_stream(path) else os.fspath(path)


def read_lines(path: FilePath) -> Iterator[str]:
    """Yield the lines of a text file, each with its line end. `-` reads standard input.

    Raises:
        TfpmError: The file cannot be read, is not text, or is cut short.
    """
    with open_input(path) as content:
        yield from lines_of(content, display_name(path))


@contextmanager
def open_input(path: FilePath) -> Iterator[io.BufferedReader]:
    """Give a file's bytes, decompressed. Any failure in the block counts as one of reading."""
    from xopen import xopen

    name = display_name(path)
    try:
        with xopen(os.fspath(path), "rb", threads=0) as handle:
            yield io.BufferedReader(handle)  # type: ignore[arg-type]
    except TfpmError:
        raise
    except EOFError as error:
        raise TfpmError(f"{name}: the compressed file is cut short") from error
    except Exception as error:  # Each decompressor has an error class of its own.
        cause = getattr(error, "strerror", None) or f"the compressed file is damaged ({error})"
        raise TfpmError(f"cannot read {name}: {cause}") from error


def lines_of(content: io.BufferedReader, name: str) -> Iterator[str]:
    encoding = "utf-16" if content.peek().startswith(_MARKS_OF_UTF_16) else "utf-8-sig"
    text = io.TextIOWrapper(content, encoding, errors="replace")
    line = text.readline(_LONGEST_PIECE)
    for start, description in _NOT_PLAIN_TEXT.items():
        if line.startswith(start):
            raise TfpmError(f"{name} is {description}")
    while line:
        if "\0" in line:
            # An entry that was cut from an HH-suite or MMseqs2 database ends in one NUL.
            if line == "\0" and not text.read(1):
                return
            raise TfpmError(f"{name} is not UTF-8 text; save it as plain UTF-8 text")
        yield line
        line = text.readline(_LONGEST_PIECE)
