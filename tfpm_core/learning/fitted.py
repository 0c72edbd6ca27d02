"""What every trained classifier provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import onnx

from tfpm_core.features.registry import specification_of
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import PAPERS_THRESHOLD
from tfpm_core.models.card import FeatureInput, ModelInput
from tfpm_core.models.model import Model
from tfpm_core.prediction.on_features import probability_of
from tfpm_core.records.arrays import Labels
from tfpm_core.records.prediction import PROBABILITY_DIGITS


class HeldOut(NamedTuple):
    """Probabilities that were each given without learning from the protein's own group."""

    labels: Labels
    probabilities: Numbers


class Fitted(ABC):
    """A trained classifier.

    Attributes:
        predictor: The name of the predictor that runs its exported graph.
        model_input: What it reads, for its card.
        chosen: The settings that its search chose, for its card.
        reverses_ranking: Whether its calibration gives its highest scores the lowest probability.
        threshold: The lowest probability that it calls a positive.
    """

    predictor: str
    model_input: ModelInput
    chosen: dict[str, int | float]
    reverses_ranking: bool = False
    threshold: float = PAPERS_THRESHOLD

    def calls(self, probabilities: Numbers) -> Labels:
        """Return which are positives. As in `predict`, the probabilities are rounded first."""
        return probabilities.round(PROBABILITY_DIGITS) >= self.threshold

    @abstractmethod
    def held_out(self) -> HeldOut:
        """Return its training proteins' probabilities from a cross-validation among them."""

    @abstractmethod
    def probabilities(self, data: Dataset) -> Numbers:
        """Return the probability that each protein is a positive."""

    @abstractmethod
    def to_onnx(self) -> onnx.ModelProto:
        """Return the graph for its model file."""

    @abstractmethod
    def exported_probabilities(self, model: Model, data: Dataset) -> Sequence[float]:
        """Return what its model file gives, so that the export can be checked."""


class FittedOnFeatures(Fitted):
    """A classifier that reads the columns of a data set that are at `positions`.

    Its graph takes the rows as `features`. The last output is the probabilities of both classes.
    """

    predictor = "features"

    def __init__(self, data: Dataset, positions: list[int]) -> None:
        self.positions = positions
        self.chosen = {}
        columns = [data.space.columns[position] for position in positions]
        methods = [one for one in data.space.methods if not set(one.columns()).isdisjoint(columns)]
        self.model_input = FeatureInput(
            columns, [specification_of(method) for method in methods], data.provenance
        )

    def exported_probabilities(self, model: Model, data: Dataset) -> list[float]:
        return [probability_of(model, row) for row in data.values[:, self.positions]]
