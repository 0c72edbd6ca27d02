"""Read proteins as a stream from whatever a user gives: a file, text or Python objects."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io import objects
from tfpm_core.io.formats import read_records
from tfpm_core.io.text import display_name, read_lines
from tfpm_core.records.cleaning import NUCLEOTIDES, RawRecord, clean_protein
from tfpm_core.records.protein import ID_REPEATS, MIN_LENGTH, Protein

Proteins = FilePath | Mapping[str, Any] | Iterable[Any]

# An input is refused without reading on once its first records hold this many of nucleotides.
_NUCLEOTIDE_RECORDS_TO_REFUSE = 2000
_MOST_RECORDS_HELD_BACK = 2 * _NUCLEOTIDE_RECORDS_TO_REFUSE

# A string that is one sequence. In lower case it could be a mistyped file name, so it must be
# longer than most names, and hold only standard residues or X.
_ONE_SEQUENCE = re.compile(rf"([A-Z]{{{MIN_LENGTH},}}|(?i:[AC-IK-NP-TV-Y]{{20,}}))\*?")


def read_proteins(source: Proteins) -> Iterator[Protein]:
    """Yield one cleaned protein for every record. A bad record is marked, and never dropped.

    Args:
        source: A path (`-` for standard input), an open file, FASTA as text or lines, one
            sequence, a mapping or pandas Series of sequences by id, a DataFrame with a column
            `sequence`, or an iterable of sequences, (id, sequence) pairs or Biopython records.

    Raises:
        TfpmError: The input as a whole does not hold proteins.
    """
    if isinstance(source, str) and not os.path.exists(source):
        source = _text_or_path(source)

    name = objects.NAME
    if isinstance(source, str | os.PathLike):
        name = display_name(source)
        records = read_records(read_lines(source), name)
    elif isinstance(source, io.TextIOBase):
        records = read_records(source, name)
    elif isinstance(source, io.BufferedIOBase):
        records = read_records(_decoded_lines(source), name)
    else:
        records = objects.read_objects(source)
    return _refuse_nucleotides(_cleaned(records), name)


def _text_or_path(text: str) -> Proteins:
    """Tell FASTA text and a single sequence from the name of a missing file."""
    if ">" in text and ("\n" in text or "\r" in text):
        return io.StringIO(text, newline=None)
    if "\n" in text.strip() or _ONE_SEQUENCE.fullmatch("".join(text.split())):
        return [text]
    return text


def _decoded_lines(handle: Any) -> Iterator[str]:
    text = io.TextIOWrapper(handle, encoding="utf-8-sig", errors="replace")
    try:
        while line := text.readline():
            yield line
    finally:
        # Otherwise the wrapper would close the caller's file.
        if not text.closed:
            text.detach()


def _cleaned(records: Iterable[RawRecord]) -> Iterator[Protein]:
    first_use_of_id: dict[str, int] = {}
    for number, record in enumerate(records, 1):
        protein = clean_protein(number, record)
        first_use = first_use_of_id.setdefault(protein.id, number)
        yield protein if first_use == number else protein.warn(f"{ID_REPEATS} {first_use}")


def _refuse_nucleotides(proteins: Iterator[Protein], name: str) -> Iterator[Protein]:
    """Hold the first records back, until one protein shows that the input is not nucleotides."""
    held_back: list[Protein] = []
    nucleotide_records = 0
    for protein in proteins:
        if NUCLEOTIDES in protein.notes:
            nucleotide_records += 1
            # It may be a whole chromosome.
            protein = protein._replace(sequence="")
        held_back.append(protein)
        if not protein.skipped or len(held_back) == _MOST_RECORDS_HELD_BACK:
            break
        if nucleotide_records == _NUCLEOTIDE_RECORDS_TO_REFUSE:
            break

    if not held_back:
        raise TfpmError(f"{name} holds no sequences")
    if held_back[-1].skipped and nucleotide_records >= len(held_back) / 2:
        raise TfpmError(f"{name} holds nucleotide sequences; translate them to proteins first")
    yield from held_back
    yield from proteins
