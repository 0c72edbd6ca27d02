"""The predictor of models that read a whole profile: the CNN of Nguyen 2022."""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError
from tfpm_core.features.sources import require_profiles
from tfpm_core.models.card import ProfileInput
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.runtime import unusable
from tfpm_core.prediction.single_task import Score, SingleTaskPredictor, compare_profiles
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.protein import Protein


class ProfilePredictor(SingleTaskPredictor):
    """Gives a protein the best score of the windows that cover its profile."""

    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        super().__init__(model, inputs, resources)
        wanted = model.typed_card.input
        if not isinstance(wanted, ProfileInput):
            raise unusable(model.name)
        if inputs.features:
            raise TfpmError(f"the model {model.name} reads profiles, not a feature table")
        self._window_length = wanted.length
        self._profiles = require_profiles(self.archive, wanted.kind)
        self.caveat = compare_profiles(wanted.profiles, self._profiles.header.provenance)

    def score(self, batch: Sequence[Protein]) -> list[Score]:
        scores = []
        for protein, profile in map(self._profiles.find, batch):
            if profile is None:
                scores.append(Score(protein, None))
            else:
                scores.append(Score(protein, best_window(self.model, profile, self._window_length)))
        return scores


def best_window(model: Model, profile: Profile, length: int) -> float:
    """Return the highest probability that the model gives a window of the profile."""
    probabilities = []
    for window in windows_of(profile, length):
        output = model.graph.run(window[np.newaxis])[0]
        if np.shape(output) != (1,):
            raise unusable(model.name)
        probabilities.append(float(output[0]))
    return max(probabilities)


def windows_of(profile: Profile, length: int) -> NDArray[np.float32]:
    """Cover a profile with windows of 20 x `length`, each overlapping the last by half.

    The last window ends at the last residue. A shorter profile is padded with zeros.
    """
    # As in Nguyen 2022, a PSSM's scores are read as they are.
    values = profile.values if profile.kind == "pssm" else profile.probabilities()
    padding = max(length - len(values), 0)
    padded = np.pad(values, ((0, padding), (0, 0))).astype(np.float32)

    last_start = len(padded) - length
    starts = [*range(0, last_start, length // 2), last_start]
    return np.stack([padded[start : start + length].T for start in starts])
