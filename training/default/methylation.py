"""Methylation preference, as a vote of the measured TFs weighted by their similarity."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from tfpm_core.learning.metrics import Scored

# Yin's labels, in the order of tfpm_core.annotation.methylation.PREFERENCES
CLASSES = ("plus", "minus", "neutral")
# each is averaged over: a blunt vote speaks for the family, and a sharp one for the nearest TF
_SHARPNESSES = ((8, 32), (12, 40), (6, 16, 40), (16, 48))
_NEUTRAL_CREDITS = (0.05, 0.2, 0.3, 0.45)


class Vote(NamedTuple):
    """`neutral_credit` is what a neutral TF adds to the probability of a preference.

    Most neutral TFs have no CpG in their motif, so they leave the question open, not answered no.
    """

    sharpnesses: Sequence[float]
    neutral_credit: float

    def preferences(
        self, similarities: Any, classes: NDArray[np.intp], softmax: Any = softmax
    ) -> Any:
        """Return `methyl_probability`, then each class's share, for each row of similarities."""
        # no vote is certain: even constructs of one TF sometimes disagree
        by_class = [[0.95, 1, 0, 0], [0.05, 0, 1, 0], [self.neutral_credit, 0, 0, 1]]
        ballots = np.array(by_class, dtype=np.float32)[classes]
        weights = sum(softmax(similarities * sharp, axis=-1) for sharp in self.sharpnesses)
        return weights @ (ballots / len(self.sharpnesses))


def aucs(probabilities: NDArray[Any], classes: NDArray[np.intp]) -> tuple[float, float]:
    """Return the AUC of plus against minus, and of plus against the rest."""
    measured = classes < 2
    return (
        Scored(classes[measured] == 0, probabilities[measured]).performance().auc,
        Scored(classes == 0, probabilities).performance().auc,
    )


def choose_vote(similarities: NDArray[Any], classes: NDArray[np.intp], folds: NDArray[Any]) -> Vote:
    """Choose the settings by cross-validation among the measured TFs that are given."""
    apart = np.where(folds[:, None] == folds, -np.inf, similarities)
    votes = [Vote(*settings) for settings in product(_SHARPNESSES, _NEUTRAL_CREDITS)]
    return max(votes, key=lambda vote: sum(aucs(vote.preferences(apart, classes)[:, 0], classes)))
