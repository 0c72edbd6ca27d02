"""Tab-separated output, and tables as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from tfpm_core.errors import TfpmError
from tfpm_core.files import FilePath, display_name, read_lines, text_output

_FORMULA_STARTS = ("=", "+", "-", "@")
_LINES_SAMPLED = 50

Row = tuple[int, list[str]]


def as_text(id_: str) -> str:
    """Keep a spreadsheet from running an id as a formula.

    >>> as_text("=1+1"), as_text("P53")
    ("'=1+1", 'P53')
    """
    return "'" + id_ if id_.startswith(_FORMULA_STARTS) else id_


def write_row(handle: TextIO, cells: Iterable[object]) -> None:
    handle.write("\t".join(["" if cell is None else str(cell) for cell in cells]) + "\n")


def write_table(path: FilePath, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with text_output(path) as handle:
        for row in chain([columns], rows):
            write_row(handle, row)


def read_table(path: FilePath) -> Iterator[Row]:
    """Yield (line number, cells) for each row with content, whichever separator is used."""
    lines = ((number, line.strip("\n")) for number, line in enumerate(read_lines(path), 1))
    content = ((number, line) for number, line in lines if line.strip('\t;," '))
    sample = list(islice(content, _LINES_SAMPLED))
    if not sample:
        raise TfpmError(f"{display_name(path)} is empty")
    # ties go to the first: commas and semicolons also stand inside cells
    counts = {mark: sum(mark in line for _, line in sample) for mark in "\t;,"}
    separator = next((mark for mark in counts if counts[mark] >= max(len(sample) / 2, 1)), None)
    # our own tables are never quoted, so in them a quote is part of an id
    ours = separator == "\t" and sample[0][1].startswith("id\t")
    for number, line in chain(sample, content):
        yield number, [cell.strip() for cell in _split(line, separator, ours)]


def _split(line: str, separator: str | None, ours: bool) -> list[str]:
    if separator is None:
        return line.split()
    quoted = '""' in line or line.endswith('"') if ours else '"' in line
    if quoted and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def read_with_header(path: FilePath, what: str) -> tuple[list[str], Iterator[Row]]:
    """Find the header, the row that has `id`, and give it with the rows below, from `id` on."""
    name, rows = display_name(path), read_table(path)
    for _, cells in islice(rows, _LINES_SAMPLED):
        plain = [cell.lower().lstrip("# ") for cell in cells]
        if "id" in plain and sum(map(bool, cells)) > 1:
            break
    else:
        raise TfpmError(f"{name} is not {what}: it has no header with an `id` column")
    first = plain.index("id")
    kept = [first, *(at for at, cell in enumerate(cells) if cell and at != first)]
    header = cells

    def below() -> Iterator[Row]:
        for number, row in rows:
            if row == header or (row[0].startswith("#") and not any(row[1:])):
                continue
            if len(row) <= max(kept) or any(row[len(header) :]):
                raise TfpmError(
                    f"{name}, line {number}: {len(row)} cells under a header of {len(header)}; "
                    "the table is cut short or damaged"
                )
            yield number, [row[at] for at in kept]

    return ["id", *(header[at] for at in kept[1:])], below()


def parse_number(cell: str, where: str) -> float:
    """Read a finite number, with a decimal point or a decimal comma.

    >>> parse_number("0,25", "line 2")
    0.25
    """
    try:
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell):
            raise TfpmError(f"{where}: the comma in {cell} is ambiguous; use a decimal point")
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
        if math.isfinite(value):
            return value
    except ValueError:
        pass
    raise TfpmError(f"{where}: {cell!r} is not a number")
