"""Keep labels from being taken for a task that their column's heading contradicts."""

from tfpm_core.errors import TfpmError
from tfpm_core.io.label_words import (
    are_opposites,
    class_in_heading,
    heading_names,
    is_negated,
    task_of_heading,
)
from tfpm_core.records.tasks import TASKS, TF, Task


def check_heading(heading: str | None, task: Task) -> None:
    """Refuse labels whose heading names another of the declared tasks, or a class's opposite."""
    if heading is None or heading_names(heading, task.name):
        return
    if is_negated(heading) or are_opposites(heading, task.name):
        raise TfpmError(
            f"the labels mark {heading}, so a 1 may mean a negative of {task.name}: "
            "head them `label` with 1 for a positive, or give --task that same name"
        )
    named = task_of_heading(heading)
    if named and task.name in TASKS:
        raise TfpmError(
            f"the labels are of {heading}, but the task is {task.name}: "
            f"give --task {named.name}, or use 1 and 0 under the heading `label`"
        )


def task_from_heading(heading: str | None) -> Task:
    """Return which of the default model's answers the labels are for, when no task is given."""
    if heading is None or class_in_heading(heading) is None:
        return TF
    named = task_of_heading(heading)
    if named is None:
        raise TfpmError(
            f"the labels are of {heading}: say with --task which of the model's answers they "
            f"are for ({', '.join(TASKS)})"
        )
    return named
