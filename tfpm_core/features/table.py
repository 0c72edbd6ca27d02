"""The feature table: a column `id`, then numbers. A skipped record's cells are empty."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.method import FeatureMethod, Matrix, Vector
from tfpm_core.features.registry import columns_of, methods_among, recognise_methods
from tfpm_core.io.ids import repeated
from tfpm_core.io.outputs import text_output
from tfpm_core.io.tables import Row, cut_short, is_summary, parse_number, read_table, write_row
from tfpm_core.records.prediction import as_text

# `select` adds this to the names of a user's own columns. Ours show a selection by their gaps.
# R would turn most other marks into dots.
SELECTED_MARK = "__selected"

# Models work in single precision, and must be able to square a value.
_LARGEST_VALUE = 1e18
# Nine digits carry a single-precision number exactly.
_CELL_FORMAT = "\t%.9g"
# Our columns have their settings in lower case, and then amino acids in upper case.
_OUR_COLUMN = re.compile(
    r"(?i)(?P<settings>(?:rgdc_op\d+|(?:aac|act|cct)_(?:hmm|pssm))(?:_g\d+)?)(?P<residues>_[a-z_]+)"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FeatureTable:
    """A table that has been read.

    Attributes:
        values: A skipped record has a row of NaN.
        our_methods: What computed those columns that are not the user's own.
        selected: Whether columns have been left out, as `select` does after seeing the labels.
    """

    name: str
    ids: list[str]
    columns: list[str]
    values: Matrix
    our_methods: list[FeatureMethod]
    selected: bool

    @cached_property
    def methods(self) -> list[FeatureMethod]:
        """What computes every column, or none if any is the user's own."""
        return recognise_methods(self.columns)

    @cached_property
    def is_empty(self) -> NDArray[np.bool_]:
        """For each row, whether it is that of a skipped record."""
        return np.asarray(np.isnan(self.values[:, 0]))


def read_features(path: FilePath) -> FeatureTable:
    table = read_table(path, "a feature table")
    headings = table.header[1:]
    columns = [_usual_spelling(heading) for heading in headings]
    if twice := repeated(columns):
        raise TfpmError(f"{table.name} repeats columns: {some_of(twice)}")

    ids, vectors = [], []
    for row in _without_summaries(table.rows):
        id_, *cells = row.cells
        where = f"{table.name}, line {row.line}"
        if not id_:
            raise TfpmError(f"{where}: there is no id")
        if len(cells) < len(columns):
            raise cut_short(table, row)
        ids.append(as_text(id_))
        vectors.append(_parse_row(cells, columns, where))
    if not ids:
        raise TfpmError(f"{table.name} has a header but no rows")

    methods = methods_among(columns)
    has_gaps = not set(columns).issuperset(columns_of(methods))
    is_marked = any(heading.lower().endswith(SELECTED_MARK) for heading in headings)
    return FeatureTable(table.name, ids, columns, np.array(vectors), methods, has_gaps or is_marked)


def write_features(
    path: FilePath, columns: Sequence[str], rows: Iterable[tuple[str, Vector | None]]
) -> None:
    """Write pairs of an id and its values. A skipped record has None, or a row of NaN."""
    row_format = _CELL_FORMAT * len(columns)
    empty_cells = "\t" * len(columns)
    with text_output(path) as handle:
        write_row(handle, ["id", *map(as_text, columns)])
        for id_, values in rows:
            if values is None or np.isnan(values[0]):
                cells = empty_cells
            else:
                cells = row_format % tuple(values.tolist())
            handle.write(f"{as_text(id_)}{cells}\n")


def _without_summaries(rows: Iterable[Row]) -> Iterator[Row]:
    """Leave out rows such as "Total" at the end. Above a protein, such a row is a protein too."""
    held_back = []
    for row in rows:
        held_back.append(row)
        if not is_summary(row.cells[0]):
            yield from held_back
            held_back = []
    for row in held_back:
        log.warning("the last row, %s, is taken for a summary and not a protein", row.cells[0])


def _usual_spelling(heading: str) -> str:
    """Undo our own marks on a column's name, and a spreadsheet's changes to one of ours."""
    name = re.sub(f"(?i){SELECTED_MARK}$", "", heading)
    if name.startswith("'") and as_text(name[1:]) == name:
        name = name[1:]
    if ours := _OUR_COLUMN.fullmatch(name.replace(" ", "_")):
        return ours["settings"].lower() + ours["residues"].upper()
    return name


def _parse_row(cells: list[str], columns: list[str], where: str) -> Vector:
    if set(cells) <= {"", "NA"}:
        return np.full(len(cells), np.nan)

    # NumPy reads a clean row many times faster. Any other is read cell by cell, to name its fault.
    with suppress(ValueError):
        values = np.array(cells, dtype=np.float64)
        if (np.abs(values) < _LARGEST_VALUE).all():
            return values
    numbers = [
        parse_number(cell, f"{where}, column {column}")
        for cell, column in zip(cells, columns, strict=True)
    ]
    if max(map(abs, numbers)) >= _LARGEST_VALUE:
        raise TfpmError(f"{where}: a value is beyond {_LARGEST_VALUE:g}, too large for a model")
    return np.array(numbers)
