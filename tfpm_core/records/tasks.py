"""The questions that a model can answer: three that are declared here, and users' own."""

import re
from typing import TYPE_CHECKING, NamedTuple

from tfpm_core.errors import TfpmError

if TYPE_CHECKING:
    from tfpm_core.records.prediction import Prediction


class Task(NamedTuple):
    """A question with two answers. Its name opens the names of its two columns.

    Attributes:
        name: The word that `--task` takes.
        question: The heading of its column and its plot in the report.
        title: The heading of the count of positives in the report.
        positives: What messages call the positives.
        yes: The call of a positive.
        no: The call of a negative.
    """

    name: str
    question: str
    title: str
    positives: str
    yes: str = "yes"
    no: str = "no"

    @property
    def probability_column(self) -> str:
        return f"{self.name}_probability"

    @property
    def call_column(self) -> str:
        return f"{self.name}_call"

    def probability_in(self, row: "Prediction") -> float | None:
        probability: float | None = getattr(row, self.probability_column)
        return probability

    def call_in(self, row: "Prediction") -> str | None:
        call: str | None = getattr(row, self.call_column)
        return call

    def is_positive_in(self, row: "Prediction") -> bool:
        return self.call_in(row) == self.yes


DBP = Task("dbp", question="Binds DNA", title="DNA binders", positives="DNA binders")
TF = Task("tf", question="Is a TF", title="Transcription factors", positives="TFs")
METHYL = Task(
    "methyl",
    question="Prefers methylated DNA",
    title="Prefer methylated DNA",
    positives="preferring methylated DNA",
    yes="methylated",
    no="unmethylated",
)

TASKS = {task.name: task for task in (DBP, TF, METHYL)}

# The `task` in the card of a model that answers all of those.
ALL_TASKS = "all"

# Counts of rows by status stand beside those by task, so a task cannot be named after a status.
_RESERVED = (ALL_TASKS, "ok", "warning", "skipped")
# A name heads two columns, so it must not hold a table's separator or start a formula.
_NAME = re.compile(r"\w[\w.+-]{0,59}")


def task_named(name: object) -> Task:
    """Return one of TASKS or, for any other word, a user's own task with the calls yes and no.

    >>> task_named("TF") == TF, task_named("RNA binder").call_column
    (True, 'RNA_binder_call')
    """
    word = "_".join(name.split()) if isinstance(name, str) else ""
    if not _NAME.fullmatch(word) or word in _RESERVED:
        raise TfpmError(
            f"--task must be a word that names the positives, such as tf or kinase, not {name!r}"
        )
    if word.lower() in TASKS:
        return TASKS[word.lower()]
    return Task(word, question=word, title=f"Called {word}", positives=f"called {word}")
