"""Read a table of ids and labels, as people type it."""

import re
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.tables import LINES_SAMPLED, Row, plain_heading, read_rows
from tfpm_core.io.text import display_name

HOW_TO_LABEL = "use 1 or 0, yes or no, or NA to leave a protein out"

_POSITIVE = "1 +1 + yes y true t positive pos tf dbp binder plus methylated"
_NEGATIVE = "0 -1 - no n false f negative neg non-tf non-dbp non-binder minus unmethylated"
_LEFT_OUT = "na n/a #n/a nan"
MEANING_OF_WORD: dict[str, bool | None] = {
    **dict.fromkeys(_POSITIVE.split(), True),
    **dict.fromkeys(_NEGATIVE.split(), False),
    **dict.fromkeys(_LEFT_OUT.split(), None),
}
# Each word is a label, but a table that has both is about more than two classes.
_WORDS_THAT_CLASH = (("tf", "dbp"), ("0", "-1"), ("non-tf", "dbp"))

# The headings of the two columns, in order of preference.
_ID_HEADINGS = "id,ids,protein,protein_id,protein id,accession,entry,name,gene".split(",")
_LABEL_HEADINGS = "label labels class target y tf dbp methyl".split()


class LabelRow(NamedTuple):
    """A protein's label. None leaves the protein out."""

    id: str
    label: bool | None


class _Columns(NamedTuple):
    """Where a table's ids and labels are. `first_row` is 0 if there is no title or header."""

    first_row: int
    ids: int
    labels: int


def label_word(cell: str) -> str:
    """Undo what a spreadsheet does to a label.

    >>> label_word("TRUE"), label_word("1,00"), label_word("'+1")
    ('true', '1', '+1')
    """
    word = cell.lower().replace("\N{MINUS SIGN}", "-").lstrip("'")
    return re.sub(r"[.,]0+$", "", word)


def read_label_table(path: FilePath) -> list[LabelRow]:
    """Read the ids and labels of a table, with or without a title and a header."""
    name = display_name(path)
    rows = [row for row in read_rows(path) if not _is_comment(row)]
    columns = _find_columns(rows, name)
    header = rows[columns.first_row - 1].cells if columns.first_row else None

    labels = []
    words_used = set()
    for row in rows[columns.first_row :]:
        # Tables that were joined with `cat` repeat the header.
        if row.cells == header:
            continue
        # An id may have been pasted as a whole FASTA header.
        id_words = _cell(row, columns.ids).lstrip(">").split()
        label = _cell(row, columns.labels)
        word = label_word(label)
        if problem := _problem_with(id_words, label):
            raise TfpmError(f"{name}, line {row.line}: {problem}; {HOW_TO_LABEL}")
        labels.append(LabelRow(id_words[0], MEANING_OF_WORD[word]))
        words_used.add(word)

    for pair in _WORDS_THAT_CLASH:
        if words_used.issuperset(pair):
            raise TfpmError(f"{name} has both {' and '.join(pair)}: use 1 and 0 for two classes")
    return labels


def _cell(row: Row, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def _is_label(cell: str) -> bool:
    return label_word(cell) in MEANING_OF_WORD


def _problem_with(id_words: list[str], label: str) -> str | None:
    if not id_words:
        return "there is no id"
    if not label:
        return f"{id_words[0]} has no label"
    return None if _is_label(label) else f"{label!r} is not a label"


def _is_comment(row: Row) -> bool:
    """Tell a comment from a header such as `#id`, and from a row whose id starts with `#`."""
    first = row.cells[0]
    return first.startswith("#") and plain_heading(first) != "id" and not _is_label(_cell(row, 1))


def _find_columns(rows: list[Row], name: str) -> _Columns:
    for index, row in enumerate(rows[:LINES_SAMPLED]):
        filled = [position for position, cell in enumerate(row.cells) if cell]
        headings = [plain_heading(cell) for cell in row.cells]
        ids = [headings.index(word) for word in _ID_HEADINGS if word in headings]
        labels = [headings.index(word) for word in _LABEL_HEADINGS if word in headings]

        if ids and len(filled) == 2:
            other = next(position for position in filled if position != ids[0])
            return _Columns(index + 1, ids[0], other)
        if ids and (len(labels) == 1 or "label" in headings):
            return _Columns(index + 1, ids[0], labels[0])
        if len(filled) == 2 and _is_label(row.cells[filled[1]]):
            return _Columns(index, filled[0], filled[1])
    raise TfpmError(
        f"{name} is not a table of labels: it needs two columns, an id and 1 or 0, "
        "or a header that names them `id` and `label`"
    )
