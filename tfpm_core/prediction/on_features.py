"""The predictor of models that read a row of features: SVMs, forests and XGBoost."""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.lookup import LookedUp
from tfpm_core.features.method import Vector
from tfpm_core.features.registry import method_from, recognise_methods
from tfpm_core.features.sources import Computed, FeatureSource, positions_of
from tfpm_core.features.table import read_features
from tfpm_core.models.card import FeatureInput
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.runtime import unusable
from tfpm_core.prediction.single_task import Score, SingleTaskPredictor, compare_profiles
from tfpm_core.records.protein import Protein

UNCHECKED_PROFILES = (
    "unreliable if its profile is from a small database, which a feature table does not record: "
    "give --profiles in its place"
)


class FeaturePredictor(SingleTaskPredictor):
    """Computes the features that the card specifies, or looks them up in the user's table."""

    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        super().__init__(model, inputs, resources)
        wanted = model.typed_card.input
        if not isinstance(wanted, FeatureInput):
            raise unusable(model.name)
        methods = [method_from(specification) for specification in wanted.methods]
        methods = methods or recognise_methods(wanted.columns)
        reads_profiles = any(method.profile_kind for method in methods)

        self._source: FeatureSource
        if inputs.features:
            self._source = LookedUp(read_features(inputs.features))
        elif methods:
            self._source = Computed(methods, self.archive)
        else:
            columns = some_of(wanted.columns)
            raise TfpmError(f"the model {model.name} needs --features, with columns {columns}")
        self._positions = np.array(positions_of(wanted.columns, self._source.columns))

        if reads_profiles and inputs.features:
            self.caveat = UNCHECKED_PROFILES if wanted.profiles else None
        elif reads_profiles and self.archive:
            self.caveat = compare_profiles(wanted.profiles, self.archive.header.provenance)

    def score(self, batch: Sequence[Protein]) -> list[Score]:
        scores = []
        for protein, values in self._source.describe(batch):
            if values is None:
                scores.append(Score(protein, None))
            else:
                graph_input = self.graph_input(protein, values[self._positions])
                scores.append(Score(protein, probability_of(self.model, graph_input)))
        return scores

    def graph_input(self, protein: Protein, features: Vector) -> Vector:
        """Return the row that the graph reads. A subclass may add to the features."""
        return features


def probability_of(model: Model, values: Vector) -> float:
    """Run a model on one protein's row of numbers."""
    by_class = model.graph.run(values[np.newaxis].astype(np.float32))[-1]
    if np.shape(by_class) != (1, 2):
        raise unusable(model.name)
    _negative, positive = by_class[0]
    return float(positive)
