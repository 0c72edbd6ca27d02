"""Read proteins as a stream, from FASTA files, strings or Biopython records."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tfpm_core.errors import TfpmError
from tfpm_core.files import FilePath, display_name, read_lines
from tfpm_core.proteins import MAX_LENGTH, NUCLEOTIDES, Protein, clean_protein

Proteins = FilePath | Mapping[str, Any] | Iterable[Any]

# how many lines or records are read before a file is judged not to be protein FASTA
_PATIENCE = 2000
# room for the gaps, blanks and numbers of a record within the length limit
_MOST_CHARACTERS = 10 * MAX_LENGTH
_OTHER_FORMATS = {
    "LOCUS ": "GenBank",
    "ID   ": "UniProt or EMBL text",
    "CLUSTAL": "a Clustal alignment",
    "##gff-version": "GFF",
    "<!DOCTYPE": "a web page",
    "<html": "a web page",
}
# `cat` joins a file with no final line end to the next one's header
_JOINED_HEADER = re.compile(r"([A-Za-z0-9* \t.-]*[A-Za-z0-9*.][ \t]*)\ufeff?>(\s*\w.*)")
_BARE_SEQUENCE = re.compile(r"[A-Za-z]{20,}\*?")

_RawRecord = tuple[str, list[tuple[int, str]]]


def read_proteins(source: Proteins) -> Iterator[Protein]:
    """Yield one cleaned `Protein` for every record; a bad record is marked, never dropped.

    `source` is a path (`-` for standard input), FASTA text, one sequence, an open file, a
    mapping of ids to sequences, or an iterable of sequences or Biopython records.

    Raises:
        TfpmError: the input as a whole is not protein FASTA.
    """
    name, records = _raw_records(source)
    first_use: dict[str, int] = {}
    # records wait here until one protein shows that the file is not all nucleotides
    waiting: list[Protein] | None = []
    nucleotides = 0
    for number, (header, lines) in enumerate(records, 1):
        protein = clean_protein(number, header, lines)
        if (first := first_use.setdefault(protein.id, number)) != number:
            protein = protein.warn(f"id repeats record {first}")
        if waiting is None:
            yield protein
            continue
        if NUCLEOTIDES in protein.notes:
            nucleotides += 1
            protein = protein._replace(sequence="")
        waiting.append(protein)
        if nucleotides == _PATIENCE:
            break
        if not protein.skipped or number == 2 * _PATIENCE:
            yield from waiting
            waiting = None
    if not first_use:
        raise TfpmError(f"{name} holds no sequences")
    if waiting and nucleotides >= len(waiting) / 2:
        raise TfpmError(f"{name} holds nucleotide sequences; translate them to proteins first")
    yield from waiting or ()


def _raw_records(source: Proteins) -> tuple[str, Iterable[_RawRecord]]:
    # a subclass of str, such as the command's arguments, is always a path
    if type(source) is str and not os.path.exists(source):
        if ">" in source and "\n" in source:
            source = io.StringIO(source.removeprefix("\ufeff"), newline=None)
        elif _BARE_SEQUENCE.fullmatch("".join(source.split())):
            source = [source]
    if isinstance(source, str | os.PathLike):
        name = display_name(source)
        return name, _split_fasta(read_lines(source), name)
    if isinstance(source, io.BufferedIOBase):
        source = io.TextIOWrapper(source, "utf-8-sig", "replace")  # type: ignore[type-var]
    if isinstance(source, list) and source and str(source[0]).startswith(">"):
        source = io.StringIO("\n".join(line.rstrip("\r\n") for line in source), newline=None)
    if isinstance(source, io.TextIOBase):
        return "the input", _split_fasta(source, "the input")
    if isinstance(source, Mapping):
        return "the input", (_from_object(item, str(key)) for key, item in source.items())
    items = [source] if hasattr(source, "seq") or hasattr(source, "translate") else source
    return "the input", (_from_object(item, f"record_{n}") for n, item in enumerate(items, 1))


def _from_object(item: Any, header: str) -> _RawRecord:
    if isinstance(item, tuple) and len(item) == 2:
        header, item = str(item[0]), item[1]
    elif hasattr(item, "seq") and item.id != "<unknown id>":
        header = f"{item.id} {item.description.removeprefix(item.id)}"
    lines = map(str.strip, str(getattr(item, "seq", item) or "").splitlines())
    return header, list(enumerate(lines, 1))


def _check_preamble(line: str, name: str) -> None:
    if line.startswith("@"):
        raise TfpmError(f"{name} is FASTQ, not protein FASTA")
    for start, description in _OTHER_FORMATS.items():
        if line.startswith(start):
            raise TfpmError(f"{name} is {description}, not protein FASTA")


def _split_fasta(text: Iterable[str], name: str) -> Iterator[_RawRecord]:
    header: str | None = None
    lines: list[tuple[int, str]] = []
    size, has_text, header_goes_on = 0, False, False
    for number, piece in enumerate(text, 1):
        if header_goes_on:
            header_goes_on = not piece.endswith("\n")
            continue
        line = piece.strip()
        if not line.isalpha():
            line = line.lstrip("\ufeff")
            if ">" in line and (joined := _JOINED_HEADER.match(line)):
                lines.append((number, joined[1]))
                line = ">" + joined[2]
            if line.startswith(">"):
                if header is not None or lines:
                    yield header or "", lines
                header, lines, size = line[1:], [], 0
                header_goes_on = not piece.endswith("\n")
                continue
            if header is None and not has_text:
                _check_preamble(line, name)
            if not line or line[0] in "#;!":
                continue
        if header is None:
            # a title is passed over, but a first sequence that lost its header is a record
            has_text = True
            if number > _PATIENCE:
                break
            if not lines and not _BARE_SEQUENCE.fullmatch(line):
                continue
        if size <= _MOST_CHARACTERS:
            size += len(line)
            lines.append((number, line))
            if size > _MOST_CHARACTERS:
                # what was not read could hold anything, so make sure that the record is too long
                lines.append((number, "N" * (MAX_LENGTH + 1)))
    if header is not None:
        yield header, lines
    elif has_text:
        raise TfpmError(f'{name} has no ">" header line, so it is not FASTA')
