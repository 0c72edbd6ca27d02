"""The questions that a model can answer. Each is declared here, and nowhere else."""

from typing import TYPE_CHECKING, Any, NamedTuple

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

    def answer(self, row: "Prediction", probability: float, is_positive: bool) -> "Prediction":
        """Return the row with this task's two cells filled."""
        cells: Any = {
            self.probability_column: probability,
            self.call_column: self.yes if is_positive else self.no,
        }
        return row._replace(**cells)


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
