"""Rows for a user's own task, whose two columns are named only when its model is trained."""

from collections import namedtuple
from functools import cache
from typing import Any, cast

from tfpm_core.records.prediction import Prediction
from tfpm_core.records.tasks import Task

# A task's name need not be a Python name, so the two cells have plain names underneath.
_Cells: Any = namedtuple("_Cells", [*Prediction._fields, "probability", "call"])  # type: ignore[misc]


@cache
def row_type_of(task: Task) -> type[Prediction]:
    """Return a named tuple like `Prediction`, with the task's two columns after its own.

    >>> from tfpm_core.records.tasks import task_named
    >>> row_type_of(task_named("kinase"))._fields[-2:]
    ('kinase_probability', 'kinase_call')
    """
    members = {
        "__slots__": (),
        # pandas takes a DataFrame's column names from here.
        "_fields": (*Prediction._fields, task.probability_column, task.call_column),
        task.probability_column: vars(_Cells)["probability"],
        task.call_column: vars(_Cells)["call"],
        # The class has no name to be imported by, so a row travels between processes like this.
        "__reduce__": lambda row: (_restore, (task, tuple(row))),
    }
    return cast(type[Prediction], type("Prediction", (_Cells,), members))


def _restore(task: Task, cells: tuple[Any, ...]) -> Prediction:
    return row_type_of(task)._make(cells)
