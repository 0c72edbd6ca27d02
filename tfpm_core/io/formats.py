"""The formats of input files, and how each is known by the start of its first lines."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.io.fasta import COMMENT_MARKS, read_fasta
from tfpm_core.records.cleaning import RawRecord

# A reader takes a file's lines, and its name for messages.
Reader = Callable[[Iterable[str], str], Iterator[RawRecord]]


class InputFormat(NamedTuple):
    """A format. One that has no reader is listed so that its refusal can name it.

    A file that `holds_sequences` is never replaced by a table.
    """

    name: str
    starts: tuple[str, ...]
    read: Reader | None = None
    holds_sequences: bool = True


FASTA = InputFormat("FASTA", (">",), read_fasta)
GFF = InputFormat("GFF", ("##gff-version",), holds_sequences=False)
INPUT_FORMATS = [
    FASTA,
    InputFormat("FASTQ", ("@",)),
    InputFormat("GenBank", ("LOCUS ",)),
    InputFormat("UniProt or EMBL text", ("ID   ",)),
    InputFormat("a Clustal alignment", ("CLUSTAL",)),
    GFF,
    InputFormat("a web page", ("<!DOCTYPE", "<html"), holds_sequences=False),
]


def format_starting_with(line: str) -> InputFormat | None:
    text = line.lstrip()
    return next((one for one in INPUT_FORMATS if text.startswith(one.starts)), None)


def read_records(lines: Iterable[str], name: str) -> Iterator[RawRecord]:
    """Read the lines of the file called `name` with the reader of their format."""
    rest = iter(lines)
    opening: list[str] = []
    found = None
    for line in rest:
        opening.append(line)
        text = line.strip().lstrip("\ufeff")
        found = format_starting_with(text)
        if found or (text and not text.startswith(COMMENT_MARKS)):
            break
    # FASTA is the one format in which a title may come first.
    found = found or FASTA
    if found.read is None:
        raise TfpmError(f"{name} is {found.name}, not protein FASTA")
    yield from found.read(chain(opening, rest), name)
