"""Read a prediction table back, also after a spreadsheet has saved it."""

from collections.abc import Iterator
from typing import Any, get_args

from tfpm_core.errors import TfpmError
from tfpm_core.files import FilePath, display_name
from tfpm_core.results import Prediction
from tfpm_core.tables import parse_number, read_with_header
from tfpm_core.vocabulary import PREFERENCES, Call, Status

_WORDS = {
    "status": get_args(Status),
    "dbp_call": get_args(Call),
    "tf_call": get_args(Call),
    "methyl_call": (*PREFERENCES, "unknown"),
}
_WHOLE_NUMBERS = ("length", "region_start", "region_end")


def read_predictions(path: FilePath) -> tuple[list[str], Iterator[Prediction]]:
    """Return the table's known columns and its rows."""
    name = display_name(path)
    header, rows = read_with_header(path, "a prediction table")
    header = [column.lower().replace(" ", "_") for column in header]
    columns = [column for column in Prediction._fields if column in header]
    if not {"length", "status"} <= set(columns) or not any("_call" in c for c in columns):
        raise TfpmError(
            f"{name} is not a table from `tfpm predict`: it lacks `length`, `status` or a call"
        )
    positions = [(column, header.index(column)) for column in columns]

    def parsed() -> Iterator[Prediction]:
        for number, cells in rows:
            where = f"{name}, line {number}"
            values = {
                column: _parse(column, cells[at], where) for column, at in positions if cells[at]
            }
            if not {"id", "length", "status"} <= values.keys():
                raise TfpmError(f"{where}: the id, length or status is missing")
            yield Prediction(**values)

    return columns, parsed()


def _parse(column: str, cell: str, where: str) -> Any:
    if column in _WORDS:
        if cell.lower() not in _WORDS[column]:
            raise TfpmError(
                f"{where}: {column} is {cell!r}, not one of {', '.join(_WORDS[column])}"
            )
        return cell.lower()
    if column in _WHOLE_NUMBERS:
        if not (value := parse_number(cell, where)).is_integer():
            raise TfpmError(f"{where}: {column} is {cell}, not a whole number")
        return int(value)
    if column.endswith("_probability"):
        if not 0 <= (value := parse_number(cell, where)) <= 1:
            raise TfpmError(f"{where}: {column} is {cell}, not a probability from 0 to 1")
        return value
    return cell
