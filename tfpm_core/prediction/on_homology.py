"""The predictor of the default recipe, which weighs a protein's homologs and its composition."""

from contextlib import ExitStack

import numpy as np

from tfpm_core.features.method import Vector
from tfpm_core.homology.alignment import Targets
from tfpm_core.homology.evidence import homology_evidence
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.references import references_of
from tfpm_core.models.runtime import unusable
from tfpm_core.prediction.on_features import FeaturePredictor
from tfpm_core.records.protein import Protein


class HomologyPredictor(FeaturePredictor):
    """Aligns each protein to the training proteins, and adds that evidence to its features."""

    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        super().__init__(model, inputs, resources)
        references = references_of(model)
        if references is None:
            raise unusable(model.name)
        self._targets = Targets(references.sequences)
        self._labels = np.array(references.labels)

    def graph_input(self, protein: Protein, features: Vector) -> Vector:
        scores = self._targets.scores(protein.sequence)
        bits = self._targets.significance(protein.sequence, scores)
        (evidence,) = homology_evidence(bits, self._labels)
        return np.concatenate([features, evidence])
