"""Counts and score distributions of a prediction table."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tfpm_core.records.layout import Layout
from tfpm_core.records.prediction import Prediction
from tfpm_core.records.tasks import METHYL, Task

# Probabilities are counted in this many bins of equal width.
BINS = 20


class Count(NamedTuple):
    name: str
    number: int


@dataclass
class TaskSummary:
    """One task's calls, and by bin of probability the proteins scored and those called."""

    task: Task
    calls: Counter[str] = field(default_factory=Counter)
    scored: list[int] = field(default_factory=lambda: [0] * BINS)
    called: list[int] = field(default_factory=lambda: [0] * BINS)

    def add(self, row: Prediction) -> None:
        if call := self.task.call_in(row):
            self.calls[call] += 1
        probability = self.task.probability_in(row)
        if probability is not None:
            # A probability of exactly 1 belongs to the last bin.
            index = min(int(probability * BINS), BINS - 1)
            self.scored[index] += 1
            self.called[index] += call == self.task.yes


class Summary:
    """What the report says of a whole table. It is filled row by row."""

    def __init__(self, layout: Layout) -> None:
        self.has_families = "family" in layout.names
        self.tasks = [TaskSummary(task) for task in layout.tasks]
        self._statuses: Counter[str] = Counter()
        self._families: Counter[str] = Counter()

    def add(self, row: Prediction) -> None:
        self._statuses[row.status] += 1
        if row.family:
            self._families[row.family] += 1
        for summary in self.tasks:
            summary.add(row)

    def totals(self) -> list[Count]:
        positives = [Count(one.task.title, one.calls[one.task.yes]) for one in self.tasks]
        return [
            Count("Proteins", self._statuses.total()),
            *positives,
            Count("With a warning", self._statuses["warning"]),
            Count("Skipped", self._statuses["skipped"]),
        ]

    def families(self) -> list[Count]:
        return _commonest_first(self._families)

    def methylation_calls(self) -> list[Count]:
        calls = next((one.calls for one in self.tasks if one.task == METHYL), Counter[str]())
        return _commonest_first(calls)

    def sections(self) -> dict[str, list[Count]]:
        """Return the counts of the summary table, by the names of its sections."""
        return {
            "total": self.totals(),
            "methylation": self.methylation_calls(),
            "family": self.families(),
        }


def _commonest_first(counts: Counter[str]) -> list[Count]:
    return [Count(name, number) for name, number in counts.most_common()]
