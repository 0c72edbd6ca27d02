"""Which columns a prediction table has. All of this follows from `Prediction` and the tasks."""

from collections.abc import Callable, Collection, Iterator, Mapping
from operator import itemgetter
from typing import Annotated, Literal, NamedTuple, get_args, get_origin, get_type_hints

from tfpm_core.records.own_rows import row_type_of
from tfpm_core.records.prediction import Call, Prediction, Shown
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
    """The columns of one table, the tasks that they answer, and the class of its rows."""

    columns: tuple[Column, ...]
    tasks: tuple[Task, ...]
    row_type: type[Prediction] = Prediction

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def cell_getter(self) -> Callable[[Prediction], tuple[object, ...]]:
        """Return a function that gives a row's cells in the order of the columns."""
        return itemgetter(*(self.row_type._fields.index(name) for name in self.names))

    def row(self, cells: Mapping[str, object]) -> Prediction:
        """Make a row from cells by their columns' names. The others are empty."""
        return self.row_type._make([cells.get(name) for name in self.row_type._fields])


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
    if task.name in TASKS:
        return layout_with({*RECORD_COLUMNS, task.probability_column, task.call_column})
    *opening, note = layout_with(RECORD_COLUMNS).columns
    probability = Column(task.probability_column, float, (), Shown(task.question, "call"))
    call = Column(task.call_column, str, get_args(Call), None)
    return Layout((*opening, probability, call, note), (task,), row_type_of(task))


FULL_LAYOUT = layout_with(Prediction._fields)
