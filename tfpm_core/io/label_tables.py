"""Read a table of ids and labels, as people type it."""

from collections.abc import Iterable
from typing import NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.io import label_words
from tfpm_core.io.label_columns import find_columns, has_plain_label
from tfpm_core.io.label_words import HOW_TO_LABEL, KNOWN_WORDS, label_word
from tfpm_core.io.tables import ID_HEADINGS, Row, is_summary, plain_heading


class LabelRow(NamedTuple):
    """A protein's label. None leaves the protein out."""

    id: str
    label: bool | None


class LabelTable(NamedTuple):
    """Labels by id.

    Attributes:
        heading: What the labels say a positive is: the class that their own words name, or else
            their column's heading.
        titles: The first cells of the lines above the table.
    """

    name: str
    rows: list[LabelRow]
    heading: str | None = None
    titles: tuple[str, ...] = ()


class LabelCell(NamedTuple):
    """A label as it was written. `where` places it for a message."""

    id: str
    text: str
    where: str


def read_label_table(
    lines: Iterable[Row], name: str, column: str | None, task: str | None
) -> LabelTable:
    """Read a table, with or without a title and a header. A list of ids names the positives.

    Args:
        column: The heading of the labels.
        task: With no `column`, this chooses among several columns of labels.
    """
    rows = _with_heading_for_row_names([row for row in lines if not _is_comment(row)])
    columns = find_columns(rows, name, column, task)
    header = rows[columns.first_row - 1].cells if columns.first_row else None
    # Tables that were joined with `cat` repeat the header.
    body = [row for row in rows[columns.first_row :] if row.cells != header]
    while body and is_summary(body[-1].cell(columns.ids)):
        body.pop()
    if not body:
        raise TfpmError(f"{name} has a header but no rows")

    cells = []
    for row in body:
        where = f"{name}, line {row.line}"
        # An id may have been pasted as a whole FASTA header.
        id_words = row.cell(columns.ids).lstrip(">").split()
        if not id_words:
            raise TfpmError(f"{where}: there is no id")
        text = "1" if columns.labels is None else row.cell(columns.labels)
        cells.append(LabelCell(id_words[0], text, where))
    titles = tuple(row.cell(columns.ids) for row in rows[: columns.first_row])
    return interpret(cells, name, columns.heading, task)._replace(titles=titles)


def interpret(
    cells: list[LabelCell], name: str, heading: str | None, task: str | None
) -> LabelTable:
    """Read a whole column of labels, whether it is from a file or from Python."""
    words = [label_word(cell.text) for cell in cells]
    meaning = label_words.meanings(words, task)
    rows = []
    for cell, word in zip(cells, words, strict=True):
        if word not in meaning:
            problem = f"{cell.text!r} is not a label" if cell.text else f"{cell.id} has no label"
            raise TfpmError(f"{cell.where}: {problem}; {HOW_TO_LABEL}")
        rows.append(LabelRow(cell.id, meaning[word]))
    return LabelTable(name, rows, label_words.class_in_words(set(words), name) or heading)


def _is_comment(row: Row) -> bool:
    """Tell a comment from a header such as `#id`, and from a row whose id starts with `#`."""
    first = row.cells[0]
    if not first.startswith("#") or plain_heading(first) in ID_HEADINGS:
        return False
    return label_word(row.cell(1)) not in KNOWN_WORDS


def _with_heading_for_row_names(rows: list[Row]) -> list[Row]:
    """R writes no heading above its row names, so its header is one cell short."""
    if len(rows) < 2:
        return rows
    header, *body = rows
    is_short = len(header.cells) > 1 and {len(row.cells) for row in body} == {len(header.cells) + 1}
    if is_short and has_plain_label(body[0]) and not has_plain_label(header):
        return [header._replace(cells=["", *header.cells]), *body]
    return rows
