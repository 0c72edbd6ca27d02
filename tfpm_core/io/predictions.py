"""Read a prediction table back, also after a spreadsheet has saved it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.tables import Table, parse_number, read_table
from tfpm_core.records.layout import Column, Layout, layout_with
from tfpm_core.records.prediction import Prediction

_REQUIRED = {"id", "length", "status"}


class PredictionTable(NamedTuple):
    """A table that is being read. Its rows can be gone through once."""

    name: str
    layout: Layout
    rows: Iterator[Prediction]


def read_predictions(path: FilePath) -> PredictionTable:
    """Open a table from `predict`. Columns that the user has added are passed over."""
    table = read_table(path, "a prediction table")
    header = [heading.lower().replace(" ", "_") for heading in table.header]
    layout = layout_with(header)
    if not _REQUIRED.issubset(header) or not layout.tasks:
        raise TfpmError(
            f"{table.name} is not a table from `tfpm predict`: "
            "it lacks `length`, `status` or a call"
        )
    return PredictionTable(table.name, layout, _parse_rows(table, header, layout))


def _parse_rows(table: Table, header: list[str], layout: Layout) -> Iterator[Prediction]:
    positions = [header.index(column.name) for column in layout.columns]
    for line, cells in table.rows:
        where = f"{table.name}, line {line}"
        values: dict[str, Any] = {}
        for column, position in zip(layout.columns, positions, strict=True):
            if cell := cells[position]:
                values[column.name] = _parse_cell(cell, column, where)
        if not _REQUIRED.issubset(values):
            raise TfpmError(f"{where}: the id, length or status is missing")
        yield Prediction(**values)


def _parse_cell(cell: str, column: Column, where: str) -> str | int | float:
    if column.words:
        if cell.lower() not in column.words:
            allowed = ", ".join(column.words)
            raise TfpmError(f"{where}: {column.name} is {cell!r}, not one of {allowed}")
        return cell.lower()
    if column.kind is str:
        return cell

    number = parse_number(cell, where)
    if column.kind is int:
        if not number.is_integer():
            raise TfpmError(f"{where}: {column.name} is {cell}, not a whole number")
        return int(number)
    if not 0 <= number <= 1:
        raise TfpmError(f"{where}: {column.name} is {cell}, not a probability from 0 to 1")
    return number
