"""Which columns a prediction table has. All of this follows from `Prediction` and the tasks."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, NamedTuple, get_args, get_origin, get_type_hints

from tfpm_core.records.prediction import Prediction, Shown
from tfpm_core.records.tasks import TASKS, Task

# These describe the record itself, so every table has them, whichever model wrote it.
RECORD_COLUMNS = ("id", "length", "status", "note")


class Column(NamedTuple):
    """A column of the prediction table.

    Attributes:
        kind: The type of its cells. A float is always a probability.
        words: The only values that it may hold, if it is such a column.
        shown: How the report presents it, if it has a heading of its own there.
    """

    name: str
    kind: type
    words: tuple[str, ...]
    shown: Shown | None


class Layout(NamedTuple):
    """The columns of one table, and the tasks that they answer."""

    columns: tuple[Column, ...]
    tasks: tuple[Task, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


def _alternatives(annotation: object) -> Iterator[object]:
    """Yield the classes and the literal words of a union."""
    if not get_args(annotation):
        yield annotation
    elif get_origin(annotation) is Literal:
        yield from get_args(annotation)
    else:
        for member in get_args(annotation):
            yield from _alternatives(member)


def _column(name: str, annotation: object) -> Column:
    shown = None
    if get_origin(annotation) is Annotated:
        annotation, shown = get_args(annotation)
    alternatives = list(_alternatives(annotation))
    kind = next((kind for kind in (int, float) if kind in alternatives), str)
    words = tuple(word for word in alternatives if isinstance(word, str))
    return Column(name, kind, words, shown)


COLUMNS = tuple(
    _column(name, annotation)
    for name, annotation in get_type_hints(Prediction, include_extras=True).items()
)


def layout_with(names: Collection[str]) -> Layout:
    """Return the layout of the columns that are named. A name that is not known is passed over."""
    columns = tuple(column for column in COLUMNS if column.name in names)
    tasks = tuple(task for task in TASKS.values() if task.call_column in names)
    return Layout(columns, tasks)


def single_task_layout(task: Task) -> Layout:
    """Return the layout of a model that answers one question."""
    return layout_with({*RECORD_COLUMNS, task.probability_column, task.call_column})


FULL_LAYOUT = layout_with(Prediction._fields)
