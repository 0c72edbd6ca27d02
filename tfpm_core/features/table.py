"""The feature table: `id`, then one number a column; a skipped record's cells are empty."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.methods import Vector, columns_of, methods_behind
from tfpm_core.files import FilePath, display_name, text_output
from tfpm_core.tables import as_text, parse_number, read_with_header, write_row

# `select` adds this to users' own columns; that ours were selected shows in which are missing
SELECTED = "@selected"
_LARGEST_VALUE = 1e18
_OUR_COLUMN = re.compile(r"(?i)((?:rgdc_op\d+|(?:aac|act|cct)_(?:hmm|pssm))(?:_g\d+)?)(_[a-z_]+)")


@dataclass(frozen=True)
class FeatureTable:
    """`values` has a row of NaN for each skipped record."""

    name: str
    ids: list[str]
    columns: list[str]
    values: Vector
    selected: bool


def read_features(path: FilePath) -> FeatureTable:
    name = display_name(path)
    header, rows = read_with_header(path, "a feature table")
    marked = any(column.lower().endswith(SELECTED) for column in header)
    columns = [_usual_spelling(column) for column in header[1:]]
    if repeated := [column for column, count in Counter(columns).items() if count > 1]:
        raise TfpmError(f"{name} repeats columns: {some_of(repeated)}")
    ids, vectors = [], []
    for number, (id_, *cells) in rows:
        if not id_:
            raise TfpmError(f"{name}, line {number}: there is no id")
        ids.append(as_text(id_))
        vectors.append(_parse_row(cells, columns, f"{name}, line {number}"))
    if not ids:
        raise TfpmError(f"{name} has a header but no rows")
    methods = methods_behind(columns)
    selected = set(columns_of(methods)) != set(columns) if methods else marked
    return FeatureTable(name, ids, columns, np.array(vectors), selected)


def _usual_spelling(column: str) -> str:
    """Undo changes of case, and blanks for underscores, in the names of our own columns."""
    column = re.sub(f"(?i)^'(?=[=+@-])|{SELECTED}$", "", column)
    ours = _OUR_COLUMN.fullmatch(column.replace(" ", "_"))
    return ours[1].lower() + ours[2].upper() if ours else column


def _parse_row(cells: list[str], columns: list[str], where: str) -> Vector:
    if not any(cells):
        return np.full(len(cells), np.nan)
    with suppress(ValueError):
        if (np.abs(values := np.array(cells, dtype=np.float64)) < _LARGEST_VALUE).all():
            return values
    pairs = zip(cells, columns, strict=True)
    values = np.array([parse_number(cell, f"{where}, column {column}") for cell, column in pairs])
    if np.abs(values).max() >= _LARGEST_VALUE:
        raise TfpmError(f"{where}: a value is beyond {_LARGEST_VALUE:g}, too large for a model")
    return values


def refuse_labels_as_features(
    columns: Sequence[str], values: Vector, labels: Sequence[bool]
) -> None:
    """A table that holds the labels too would give a perfect score that means nothing."""
    for column, copy in zip(
        columns, (values == np.array(labels)[:, None]).all(axis=0), strict=True
    ):
        if copy or column.lower() == "label":
            raise TfpmError(f"the feature table's column {column} is the labels; remove it")


def write_features(
    path: FilePath, columns: Sequence[str], rows: Iterable[tuple[str, Vector | None]]
) -> None:
    # nine digits carry a model's single-precision input exactly
    numbers = "\t%.9g" * len(columns) + "\n"
    with text_output(path) as handle:
        write_row(handle, ["id", *map(as_text, columns)])
        for id_, values in rows:
            empty = values is None or np.isnan(values[0])
            cells = (
                "\t" * len(columns) + "\n"
                if empty
                else numbers % tuple(np.asarray(values).tolist())
            )
            handle.write(as_text(id_) + cells)
