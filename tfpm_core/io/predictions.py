"""Read a prediction table back, also after a spreadsheet has saved it."""

from collections.abc import Iterator
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.tables import Table, cut_short, parse_number, read_table
from tfpm_core.records.layout import Column, Layout, layout_with, single_task_layout
from tfpm_core.records.prediction import Prediction
from tfpm_core.records.tasks import METHYL, task_named

_REQUIRED = {"id", "length", "status"}
# R writes NA in a cell that was empty.
_EMPTY = ("", "NA")


class PredictionTable(NamedTuple):
    """A table that is being read. Its rows can be gone through once."""

    name: str
    layout: Layout
    rows: Iterator[Prediction]


def read_predictions(path: FilePath) -> PredictionTable:
    """Open a table from `predict`. Columns that the user has added are passed over."""
    table = read_table(path, "a prediction table")
    headings = [heading.replace(" ", "_") for heading in table.header]
    header = [heading.lower() for heading in headings]
    layout = layout_with(header)
    if not layout.tasks:
        layout = _layout_of_own_task(headings, header) or layout
    if not _REQUIRED.issubset(header) or not layout.tasks:
        raise TfpmError(
            f"{table.name} is not a table from `tfpm predict`: "
            "it lacks `length`, `status` or a call"
        )
    return PredictionTable(table.name, layout, _parse_rows(table, header, layout))


def _layout_of_own_task(headings: list[str], header: list[str]) -> Layout | None:
    """Find the two columns of a user's own task. `header` is the headings in lower case."""
    for heading in headings:
        name, _, ending = heading.rpartition("_")
        if ending.lower() == "call" and f"{name.lower()}_probability" in header:
            layout = single_task_layout(task_named(name))
            present = tuple(column for column in layout.columns if column.name.lower() in header)
            return layout._replace(columns=present)
    return None


def _parse_rows(table: Table, header: list[str], layout: Layout) -> Iterator[Prediction]:
    positions = [header.index(column.name.lower()) for column in layout.columns]
    for row in table.rows:
        where = f"{table.name}, line {row.line}"
        values: dict[str, object] = {}
        for column, position in zip(layout.columns, positions, strict=True):
            cell = row.cells[position] if position < len(row.cells) else ""
            if cell not in _EMPTY or (cell and column.name == "id"):
                values[column.name] = _parse_cell(cell, column, where)
        if not _REQUIRED.issubset(values):
            raise TfpmError(f"{where}: the id, length or status is missing")
        prediction = layout.row(values)
        if len(row.cells) < len(header) and not _is_whole(prediction, layout):
            raise cut_short(table, row)
        yield prediction


def _is_whole(row: Prediction, layout: Layout) -> bool:
    """Tell a row whose empty last cells were trimmed from one that was cut short."""
    if row.status != "ok" and "note" in layout.names:
        return row.note is not None
    # The default model says nothing of methylation for a protein that is no TF.
    expected = [task for task in layout.tasks if task != METHYL or row.tf_call != "no"]
    return all(task.call_in(row) for task in expected)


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
