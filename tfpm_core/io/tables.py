"""Write tab-separated tables, and read tables as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple, TextIO

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.outputs import text_output
from tfpm_core.io.text import display_name, lines_of, open_input
from tfpm_core.io.workbooks import WORKBOOK_STARTS, read_workbook

# The separator is chosen from this many lines, and the header must be among them.
LINES_SAMPLED = 50

# What people head a column of ids with, in order of preference.
ID_HEADINGS = (
    "id ids protein_id proteinid sequence_id seq_id seqid accession entry uniprot_id uniprot "
    "locus_tag locus protein name gene_id gene"
).split()

# In order of preference, since commas and semicolons also stand inside cells.
_SEPARATORS = "\t;,"
# A spreadsheet's user may add such a row below the proteins.
_SUMMARY_ROW = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")
# 1,234 may be a thousand or so, or a little over one.
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, position: int) -> str:
        """Return a cell, which is empty if the line ended before it."""
        return self.cells[position] if position < len(self.cells) else ""


class Table(NamedTuple):
    """A table that is being read. Its first column is `id`.

    A row has fewer cells than the header if its line ended early.
    """

    name: str
    header: list[str]
    rows: Iterator[Row]


class _Header(NamedTuple):
    """The header's place among the rows, its cells, and which of them heads the ids."""

    row: int
    cells: list[str]
    id_position: int


def write_row(handle: TextIO, cells: Iterable[object]) -> None:
    """Write one line. None becomes an empty cell."""
    handle.write("\t".join(["" if cell is None else str(cell) for cell in cells]) + "\n")


def write_table(path: FilePath, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with text_output(path) as handle:
        write_row(handle, columns)
        for row in rows:
            write_row(handle, row)


def read_rows(path: FilePath) -> Iterator[Row]:
    """Yield each row that has content, from a workbook or from text with any separator."""
    name = display_name(path)
    is_empty = True
    with open_input(path) as content:
        if content.peek().startswith(WORKBOOK_STARTS):
            sheet = enumerate(read_workbook(content.read(), name), 1)
            rows = (Row(line, cells) for line, cells in sheet if any(cells))
        else:
            rows = _rows_of_text(lines_of(content, name))
        for row in rows:
            is_empty = False
            yield row
    if is_empty:
        raise TfpmError(f"{name} is empty")


def read_table(path: FilePath, what: str) -> Table:
    """Read a table with a header and a column of ids. A title may stand above the header.

    Args:
        what: The kind of table that is expected, such as "a feature table".
    """
    name = display_name(path)
    rows = read_rows(path)
    sample = list(islice(rows, LINES_SAMPLED))
    header = _header_by_name(sample) or _header_of_row_names(sample)
    if header is None:
        raise TfpmError(f"{name} is not {what}: it has no header with an `id` column")

    others = [at for at, cell in enumerate(header.cells) if cell and at != header.id_position]
    below = chain(sample[header.row + 1 :], rows)
    body = _rows_below(header.cells, below, [header.id_position, *others], name)
    return Table(name, ["id", *(header.cells[at] for at in others)], body)


def plain_heading(cell: str) -> str:
    """Return a heading as one word in lower case.

    >>> plain_heading("# Protein ID"), plain_heading("Is TF?")
    ('protein_id', 'is_tf')
    """
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def is_summary(id_: str) -> bool:
    """Tell whether a row's id is a word such as "Total"."""
    return bool(_SUMMARY_ROW.fullmatch(id_))


def cut_short(table: Table, row: Row) -> TfpmError:
    return _wrong_width(table.name, row, len(table.header))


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


def _rows_of_text(text: Iterable[str]) -> Generator[Row, None, None]:
    numbered = enumerate(text, 1)
    lines = ((at, line.strip("\n")) for at, line in numbered if line.strip(_SEPARATORS + '" \n'))
    sample = list(islice(lines, LINES_SAMPLED))
    if not sample:
        return
    texts = [line for _, line in sample]
    separator = _choose_separator(texts)
    is_ours = separator == "\t" and texts[0].startswith("id\t")
    for number, line in chain(sample, lines):
        yield Row(number, [cell.strip() for cell in _split(line, separator, is_ours)])


def _choose_separator(lines: Sequence[str]) -> str | None:
    """Return the first separator that half of the lines have, or None if blanks part the cells."""
    for separator in _SEPARATORS:
        if sum(separator in line for line in lines) >= len(lines) / 2:
            return separator
    return None


def _split(line: str, separator: str | None, is_ours: bool) -> list[str]:
    if _is_quoted(line, is_ours):
        return next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    return line.split(separator)


def _is_quoted(line: str, is_ours: bool) -> bool:
    quotes = line.count('"')
    if quotes == 0 or quotes % 2 or len(line) >= csv.field_size_limit():
        return False
    if is_ours:
        # We quote nothing, so a quote belongs to an id, unless a spreadsheet has saved the table.
        return '""' in line or line.endswith('"')
    return True


def _header_by_name(sample: list[Row]) -> _Header | None:
    for heading in ID_HEADINGS:
        for index, row in enumerate(sample):
            headings = [plain_heading(cell) for cell in row.cells]
            if heading in headings and sum(map(bool, row.cells)) > 1:
                return _Header(index, row.cells, headings.index(heading))
    return None


def _header_of_row_names(sample: list[Row]) -> _Header | None:
    """Find a header with no heading for the ids, as pandas, R and iFeature write it."""
    for index, (row, below) in enumerate(pairwise(sample)):
        if row.cells[0] in ("", "#") and any(row.cells[1:]) and below.cells[0]:
            return _Header(index, row.cells, id_position=0)
    # R leaves out even the empty cell, so that its header is one shorter than every row.
    header, *body = sample
    if len(header.cells) > 1 and {len(row.cells) for row in body} == {len(header.cells) + 1}:
        return _Header(0, ["", *header.cells], id_position=0)
    return None


def _rows_below(
    header: list[str], rows: Iterator[Row], positions: list[int], name: str
) -> Iterator[Row]:
    for row in rows:
        cells = row.cells
        is_comment = cells[0].startswith("#") and not any(cells[1:])
        # Tables that were joined with `cat` repeat the header.
        if is_comment or cells == header:
            continue
        if len(cells) <= positions[0] or any(cells[len(header) :]):
            raise _wrong_width(name, row, len(header))
        yield Row(row.line, [cells[at] for at in positions if at < len(cells)])


def _wrong_width(name: str, row: Row, width: int) -> TfpmError:
    return TfpmError(
        f"{name}, line {row.line}: {len(row.cells)} cells under a header of {width}; "
        "the table is cut short or damaged"
    )
