"""Read a table of ids and labels, as people type it."""

from collections.abc import Callable
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io import label_words
from tfpm_core.io.label_words import HOW_TO_LABEL, KNOWN_WORDS, PLAIN_LABEL_HEADINGS, label_word
from tfpm_core.io.tables import (
    ID_HEADINGS,
    LINES_SAMPLED,
    Row,
    is_summary,
    plain_heading,
    read_rows,
)
from tfpm_core.io.text import display_name
from tfpm_core.records.tasks import TASKS


class LabelRow(NamedTuple):
    """A protein's label. None leaves the protein out."""

    id: str
    label: bool | None


class LabelTable(NamedTuple):
    """Labels by id.

    Attributes:
        heading: What the labels say a positive is: their column's heading or, where that names
            nothing, the class that their own words name.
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


class _Columns(NamedTuple):
    """Where a table's rows start, and where its ids and labels are. A plain list has no labels."""

    first_row: int
    ids: int
    labels: int | None
    heading: str | None = None


def read_label_table(path: FilePath, column: str | None, task: str | None) -> LabelTable:
    """Read a table, with or without a title and a header. A list of ids names the positives.

    Args:
        column: The heading of the labels.
        task: With no `column`, this chooses among several columns of labels.
    """
    name = display_name(path)
    rows = [row for row in read_rows(path) if not _is_comment(row)]
    columns = _find_columns(rows, name, column, task)
    header = rows[columns.first_row - 1].cells if columns.first_row else None
    # Tables that were joined with `cat` repeat the header.
    body = [row for row in rows[columns.first_row :] if row.cells != header]
    while body and is_summary(_cell(body[-1], columns.ids)):
        body.pop()

    cells = []
    for row in body:
        where = f"{name}, line {row.line}"
        # An id may have been pasted as a whole FASTA header.
        id_words = _cell(row, columns.ids).lstrip(">").split()
        if not id_words:
            raise TfpmError(f"{where}: there is no id")
        text = "1" if columns.labels is None else _cell(row, columns.labels)
        cells.append(LabelCell(id_words[0], text, where))
    titles = tuple(_cell(row, columns.ids) for row in rows[: columns.first_row])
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
    named_by_words = label_words.class_in_words(set(words), name)
    if named_by_words and not label_words.class_in_heading(heading or ""):
        heading = named_by_words
    return LabelTable(name, rows, heading)


def _cell(row: Row, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def _filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row.cells) if cell]


def _is_comment(row: Row) -> bool:
    """Tell a comment from a header such as `#id`, and from a row whose id starts with `#`."""
    first = row.cells[0]
    if not first.startswith("#") or plain_heading(first) in ID_HEADINGS:
        return False
    return label_word(_cell(row, 1)) not in KNOWN_WORDS


def _find_columns(rows: list[Row], name: str, column: str | None, task: str | None) -> _Columns:
    meaning = label_words.meanings((label_word(row.cells[-1]) for row in rows), task)
    for index, row in enumerate(rows[:LINES_SAMPLED]):
        filled = _filled(row)
        if len(filled) < 2:
            continue
        if _is_header(row, rows[index + 1 :], column):
            headings = [plain_heading(cell) for cell in row.cells]
            ids = next(
                (headings.index(word) for word in ID_HEADINGS if word in headings), filled[0]
            )
            labels = _choose_column(row, [at for at in filled if at != ids], name, column, task)
            return _Columns(index + 1, ids, labels, row.cells[labels])
        if len(filled) == 2 and label_word(row.cells[filled[1]]) in meaning and column is None:
            ids, labels = filled
            heading = _cell(rows[index - 1], labels) if index else ""
            return _Columns(index, ids, labels, heading or None)

    if column is not None:
        raise TfpmError(f"{name} has no header with a column {column}")
    if rows and all(len(_filled(row)) == 1 for row in rows):
        (ids,) = _filled(rows[-1])
        has_header = plain_heading(_cell(rows[0], ids)) in ID_HEADINGS
        return _Columns(int(has_header), ids, labels=None)
    raise TfpmError(
        f"{name} is not a table of labels: it needs two columns, an id and 1 or 0, "
        "or a header that names them `id` and `label`"
    )


def _is_header(row: Row, rows_below: list[Row], column: str | None) -> bool:
    if any(label_word(cell) in ("0", "1", "-1", "yes", "no") for cell in row.cells):
        return False
    names = (*ID_HEADINGS, "label", "labels", "class", plain_heading(column or "id"))
    if any(plain_heading(cell) in names for cell in row.cells):
        return True
    # "TF" may be a label, but above nothing but ones and zeros it is a heading.
    return any(
        label_words.task_of_heading(row.cells[position])
        and {label_word(_cell(below, position)) for below in rows_below} <= {"0", "1", "na"}
        for position in _filled(row)[1:]
    )


def _choose_column(
    header: Row, positions: list[int], name: str, column: str | None, task: str | None
) -> int:
    def headed(is_wanted: Callable[[str], object]) -> list[int]:
        return [
            position for position in positions if is_wanted(plain_heading(header.cells[position]))
        ]

    if column is not None:
        found = headed(lambda heading: heading == plain_heading(column))
    else:
        found = headed(lambda heading: task and label_words.heading_names(heading, task))
        found = found or headed(lambda heading: heading == "label")
        # For a user's own task, a column that is headed with another task is no likelier than any.
        if not found and (task is None or task.lower() in TASKS):
            found = headed(
                lambda one: one in PLAIN_LABEL_HEADINGS or label_words.task_of_heading(one)
            )
        found = found or headed(lambda heading: heading in PLAIN_LABEL_HEADINGS) or positions
    if len(found) != 1:
        choices = some_of((header.cells[position] for position in found or positions), shown=10)
        raise TfpmError(f"say with --label-column which column of {name} to use: {choices}")
    return found[0]
