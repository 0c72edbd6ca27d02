"""Find where a table of labels starts, and which columns hold its ids and its labels."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io import label_words
from tfpm_core.io.label_words import PLAIN_LABEL_HEADINGS, PLAIN_WORDS, label_word
from tfpm_core.io.tables import ID_HEADINGS, LINES_SAMPLED, Row, plain_heading
from tfpm_core.records.tasks import TASKS

# A list of positives may have these columns beside its ids.
_DESCRIPTIVE_HEADINGS = (
    *ID_HEADINGS,
    *"description product protein_name protein_names gene_name gene_names entry_name".split(),
    *"organism length sequence note notes comment".split(),
)

log = logging.getLogger(__name__)


class Columns(NamedTuple):
    """Where a table's rows start, and where its ids and labels are. A plain list has no labels."""

    first_row: int
    ids: int
    labels: int | None
    heading: str | None = None


def find_columns(rows: list[Row], name: str, column: str | None, task: str | None) -> Columns:
    """Find the columns of the table called `name`.

    Args:
        column: The heading of the labels.
        task: With no `column`, this chooses among several columns of labels.
    """
    meaning = label_words.meanings((label_word(row.cells[-1]) for row in rows), task)
    if column is None and _is_list_below_title(rows):
        return Columns(first_row=1, ids=0, labels=None)

    for index, row in enumerate(rows[:LINES_SAMPLED]):
        filled, below = _filled(row), rows[index + 1 :]
        if len(filled) < 2:
            continue
        if _is_header(row, below, column):
            ids = _position_of_ids(row, below)
            labels = _choose_column(row, [at for at in filled if at != ids], name, column, task)
            return Columns(index + 1, ids, labels, None if labels is None else row.cells[labels])
        if len(filled) == 2 and label_word(row.cells[filled[1]]) in meaning and column is None:
            ids, labels = filled
            heading = rows[index - 1].cell(labels) if index else ""
            return Columns(index, ids, labels, heading or None)

    if column is not None:
        raise TfpmError(f"{name} has no header with a column {column}")
    if rows and all(len(_filled(row)) == 1 for row in rows):
        (ids,) = _filled(rows[-1])
        has_header = plain_heading(rows[0].cell(ids)) in ID_HEADINGS
        return Columns(int(has_header), ids, labels=None)
    if rows and all(row.cells[0].startswith(">") for row in rows):
        return Columns(first_row=0, ids=0, labels=None)
    raise TfpmError(
        f"{name} is not a table of labels: it needs two columns, an id and 1 or 0, "
        "or a header that names them `id` and `label`"
    )


def has_plain_label(row: Row) -> bool:
    return any(
        label_word(cell) in ("0", "1", "-1", "yes", "no", "true", "false") for cell in row.cells
    )


def _filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row.cells) if cell]


def _is_list_below_title(rows: list[Row]) -> bool:
    """Tell whether the first row is a title that was split at its blanks, above bare ids."""
    if len(rows) < 2 or len(rows[0].cells) == 1 or has_plain_label(rows[0]):
        return False
    return all(len(row.cells) == 1 for row in rows[1:])


def _is_header(row: Row, below: list[Row], column: str | None) -> bool:
    if has_plain_label(row):
        return False
    names = (*ID_HEADINGS, "label", "labels", "class", plain_heading(column or "id"))
    if any(plain_heading(cell) in names for cell in row.cells):
        return True
    if not below or len(_filled(row)) > len(below[0].cells):
        return False
    # "TF" may be a label, but above nothing but ones and zeros it is a heading.
    return any(
        label_word(row.cells[position]) not in {"", *PLAIN_WORDS}
        and all(label_word(other.cell(position)) in PLAIN_WORDS for other in below)
        for position in range(1, len(row.cells))
    )


def _position_of_ids(header: Row, below: list[Row]) -> int:
    headings = [plain_heading(cell) for cell in header.cells]
    for heading in ID_HEADINGS:
        if heading in headings:
            return headings.index(heading)
    # pandas and R put no heading above their row names, which may only count the rows.
    has_row_names = not all(row.cells[0].isdigit() or not row.cells[0] for row in below)
    return 0 if has_row_names else _filled(header)[0]


def _choose_column(
    header: Row, positions: list[int], name: str, column: str | None, task: str | None
) -> int | None:
    """Return the position of the labels, or None if the table only describes the positives."""

    def headed(is_wanted: Callable[[str], object]) -> list[int]:
        return [at for at in positions if is_wanted(plain_heading(header.cells[at]))]

    if column is not None:
        found = headed(lambda one: one == plain_heading(column))
    else:
        positions = headed(lambda one: one not in _DESCRIPTIVE_HEADINGS)
        if not positions:
            return None
        found = headed(
            lambda one: one == "label" or (task and label_words.heading_names(one, task))
        )
        # For a user's own task, a column that is headed with another task is no likelier than any.
        if not found and (task is None or task.lower() in TASKS):
            found = headed(
                lambda one: one in PLAIN_LABEL_HEADINGS or label_words.task_of_heading(one)
            )
        found = found or headed(lambda one: one in PLAIN_LABEL_HEADINGS) or positions
    if len(found) != 1:
        choices = some_of((header.cells[position] for position in found or positions), shown=10)
        raise TfpmError(f"say with --label-column which column of {name} to use: {choices}")
    if len(positions) > 1:
        log.info("the labels are the column %s of %s", header.cells[found[0]], name)
    return found[0]
