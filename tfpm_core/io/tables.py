"""Write tab-separated tables, and read tables as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TextIO

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.outputs import text_output
from tfpm_core.io.text import display_name, read_lines

# The separator is chosen from this many lines, and the header must be among them.
LINES_SAMPLED = 50

# In order of preference, since commas and semicolons also stand inside cells.
_SEPARATORS = "\t;,"
# 1,234 may be a thousand or so, or a little over one.
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """A table that is being read. Its first column is `id`, and every row has a cell for each."""

    name: str
    header: list[str]
    rows: Iterator[Row]


def write_row(handle: TextIO, cells: Iterable[object]) -> None:
    """Write one line. None becomes an empty cell."""
    handle.write("\t".join(["" if cell is None else str(cell) for cell in cells]) + "\n")


def write_table(path: FilePath, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with text_output(path) as handle:
        write_row(handle, columns)
        for row in rows:
            write_row(handle, row)


def read_rows(path: FilePath) -> Iterator[Row]:
    """Yield each row that has content, whichever separator the file uses."""
    lines = _lines_with_content(path)
    sample = list(islice(lines, LINES_SAMPLED))
    if not sample:
        raise TfpmError(f"{display_name(path)} is empty")
    texts = [text for _, text in sample]
    separator = _choose_separator(texts)
    is_ours = separator == "\t" and texts[0].startswith("id\t")
    for number, text in chain(sample, lines):
        yield Row(number, [cell.strip() for cell in _split(text, separator, is_ours)])


def read_table(path: FilePath, what: str) -> Table:
    """Read a table whose header has a column `id`. A title may stand above the header.

    Args:
        what: The kind of table that is expected, such as "a feature table".
    """
    name = display_name(path)
    rows = read_rows(path)
    for row in islice(rows, LINES_SAMPLED):
        headings = [plain_heading(cell) for cell in row.cells]
        if "id" in headings and sum(map(bool, row.cells)) > 1:
            break
    else:
        raise TfpmError(f"{name} is not {what}: it has no header with an `id` column")

    id_position = headings.index("id")
    others = [at for at, cell in enumerate(row.cells) if cell and at != id_position]
    header = ["id", *(row.cells[at] for at in others)]
    return Table(name, header, _rows_below(row.cells, rows, [id_position, *others], name))


def plain_heading(cell: str) -> str:
    """Return a heading in lower case, without the `#` that some programs put before it."""
    return cell.lower().lstrip("# ")


def parse_number(cell: str, where: str) -> float:
    """Read a finite number, with a decimal point or a decimal comma.

    >>> parse_number("0,25", "line 2")
    0.25
    """
    if _AMBIGUOUS_NUMBER.fullmatch(cell):
        raise TfpmError(f"{where}: the comma in {cell} is ambiguous; use a decimal point")
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise TfpmError(f"{where}: {cell!r} is not a number")
    return value


def _lines_with_content(path: FilePath) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip(_SEPARATORS + '" \n'):
            yield number, line.strip("\n")


def _choose_separator(lines: Sequence[str]) -> str | None:
    """Return the first separator that half of the lines have, or None if blanks part the cells."""
    for separator in _SEPARATORS:
        if sum(separator in line for line in lines) >= len(lines) / 2:
            return separator
    return None


def _split(line: str, separator: str | None, is_ours: bool) -> list[str]:
    if separator is None:
        return line.split()
    if _is_quoted(line, is_ours):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _is_quoted(line: str, is_ours: bool) -> bool:
    quotes = line.count('"')
    if quotes == 0 or quotes % 2 or len(line) >= csv.field_size_limit():
        return False
    if is_ours:
        # We quote nothing, so a quote belongs to an id, unless a spreadsheet has saved the table.
        return '""' in line or line.endswith('"')
    return True


def _rows_below(
    header: list[str], rows: Iterator[Row], positions: list[int], name: str
) -> Iterator[Row]:
    cells_needed = max(positions) + 1
    for line, cells in rows:
        is_comment = cells[0].startswith("#") and not any(cells[1:])
        # Tables that were joined with `cat` repeat the header.
        if is_comment or cells == header:
            continue
        if len(cells) < cells_needed or any(cells[len(header) :]):
            raise TfpmError(
                f"{name}, line {line}: {len(cells)} cells under a header of {len(header)}; "
                "the table is cut short or damaged"
            )
        yield Row(line, [cells[at] for at in positions])
