"""What the predictors of models that answer one question have in common."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs, Predictor
from tfpm_core.profiles.archive import open_archive
from tfpm_core.records.layout import single_task_layout
from tfpm_core.records.prediction import PROBABILITY_DIGITS, Result, blank_row
from tfpm_core.records.protein import Protein
from tfpm_core.records.provenance import Provenance

# Profiles from a database that is this many times smaller than the model's own are too shallow.
_TIMES_SMALLER = 10

log = logging.getLogger(__name__)


class Score(NamedTuple):
    """A protein, with any new note. A skipped one has no probability."""

    protein: Protein
    probability: float | None


class SingleTaskPredictor(Predictor):
    """Calls one task from the probability that a subclass gives.

    Attributes:
        archive: The profiles that the user gave, if any.
        caveat: A doubt about the inputs, which is noted in every row that is scored.
    """

    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        self.model = model
        self.task = model.tasks[0]
        self.layout = single_task_layout(self.task)
        self.archive = resources.enter_context(open_archive(inputs.profiles))
        self.caveat: str | None = None

    @abstractmethod
    def score(self, batch: Sequence[Protein]) -> list[Score]:
        """Return a score for each protein, skipped ones too, in order."""

    def predict(self, batch: Sequence[Protein]) -> list[Result]:
        return [self._result(*score) for score in self.score(batch)]

    def _result(self, protein: Protein, probability: float | None) -> Result:
        answers: dict[str, object] = {}
        if probability is not None:
            if self.caveat:
                protein = protein.warn(self.caveat)
            # The call follows the probability as the table shows it.
            probability = round(probability, PROBABILITY_DIGITS)
            is_positive = probability >= self.model.typed_card.thresholds[self.task.name]
            answers[self.task.probability_column] = probability
            answers[self.task.call_column] = self.task.yes if is_positive else self.task.no
        return Result(protein, self.layout.row(blank_row(protein)._asdict() | answers))


def compare_profiles(trained: Provenance | None, given: Provenance) -> str | None:
    """Warn where profiles were not made as the model's were.

    Returns:
        A note for each row, if the difference is large enough to change calls.
    """
    if trained is None:
        return None
    if trained.engine == given.engine:
        for option in ("rounds", "evalue"):
            values = getattr(trained.settings, option), getattr(given.settings, option)
            if values[0] != values[1]:
                message = "the model learned from profiles with --%s %s, and these have %s"
                log.warning(message, option, *values)

    expected, found = trained.database.sequences, given.database.sequences
    if expected and found and found < expected / _TIMES_SMALLER:
        return (
            f"unreliable: the profile is from a database of only {found:,} sequences, "
            f"and the model learned from {expected:,}"
        )
    return None
