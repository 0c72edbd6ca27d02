"""Read a table of ids and labels, as people type it."""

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


class LabelRow(NamedTuple):
    """A protein's label. None leaves the protein out."""

    id: str
    label: bool | None


class LabelTable(NamedTuple):
    """Labels by id. `heading` is that of their column, if it has one."""

    name: str
    rows: list[LabelRow]
    heading: str | None = None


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

    cells = ["1" if columns.labels is None else _cell(row, columns.labels) for row in body]
    words = [label_word(cell) for cell in cells]
    meaning = label_words.meanings(words, task)
    labels = []
    for row, cell, word in zip(body, cells, words, strict=True):
        # An id may have been pasted as a whole FASTA header.
        id_words = _cell(row, columns.ids).lstrip(">").split()
        if not id_words:
            raise TfpmError(f"{name}, line {row.line}: there is no id")
        if word not in meaning:
            problem = f"{cell!r} is not a label" if cell else f"{id_words[0]} has no label"
            raise TfpmError(f"{name}, line {row.line}: {problem}; {HOW_TO_LABEL}")
        labels.append(LabelRow(id_words[0], meaning[word]))
    label_words.refuse_more_than_two_classes(set(words), name)
    return LabelTable(name, labels, columns.heading)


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
    sample = rows[:LINES_SAMPLED]
    for index, row in enumerate(sample):
        headings = [plain_heading(cell) for cell in row.cells]
        ids = next((headings.index(word) for word in ID_HEADINGS if word in headings), None)
        if ids is not None and len(_filled(row)) > 1:
            others = [position for position in _filled(row) if position != ids]
            labels = _choose_column(row, others, name, column, task)
            return _Columns(index + 1, ids, labels, row.cells[labels])

    if rows and all(len(_filled(row)) == 1 for row in rows):
        (ids,) = _filled(rows[-1])
        has_header = plain_heading(_cell(rows[0], ids)) in ID_HEADINGS
        return _Columns(int(has_header), ids, labels=None)

    meaning = label_words.meanings((label_word(row.cells[-1]) for row in rows), task)
    for index, row in enumerate(sample):
        if len(_filled(row)) == 2 and label_word(row.cells[_filled(row)[1]]) in meaning:
            return _columns_from_first_row(sample, index)
    raise TfpmError(
        f"{name} is not a table of labels: it needs two columns, an id and 1 or 0, "
        "or a header that names them `id` and `label`"
    )


def _columns_from_first_row(rows: list[Row], index: int) -> _Columns:
    """Place the columns by the first row that ends in a label, where no heading names the ids."""
    ids, labels = _filled(rows[index])
    cell = rows[index].cells[labels]
    words_below = {label_word(_cell(row, labels)) for row in rows[index + 1 :]}
    # "TF" may be a label, but above nothing but ones and zeros it is a heading.
    if label_words.task_of_heading(cell) and words_below <= {"0", "1", "na"}:
        return _Columns(index + 1, ids, labels, cell)
    heading = _cell(rows[index - 1], labels) if index else ""
    return _Columns(index, ids, labels, heading or None)


def _choose_column(
    header: Row, positions: list[int], name: str, column: str | None, task: str | None
) -> int:
    heading_at = {position: header.cells[position] for position in positions}
    if column is not None:
        found = [at for at in positions if plain_heading(heading_at[at]) == plain_heading(column)]
    else:
        of_task = [
            at for at in positions if task and label_words.heading_names(heading_at[at], task)
        ]
        called_label = [at for at in positions if plain_heading(heading_at[at]) == "label"]
        likely = [at for at in positions if _heads_labels(heading_at[at])]
        found = of_task or called_label or likely or positions
    if len(found) != 1:
        choices = some_of((heading_at[at] for at in found or positions), shown=10)
        raise TfpmError(f"say with --label-column which column of {name} to use: {choices}")
    return found[0]


def _heads_labels(heading: str) -> bool:
    return plain_heading(heading) in PLAIN_LABEL_HEADINGS or bool(
        label_words.task_of_heading(heading)
    )
