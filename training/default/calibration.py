"""Probabilities and thresholds for whole proteomes, from the validation set."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from tfpm_core.learning.metrics import Scored
from training.default.labels import Example

SHARE_IN_A_PROTEOME = {"dbp": 0.12, "tf": 0.05}


class Calibration(NamedTuple):
    """Platt scaling of one logit, the probability that makes a call, and how it validates."""

    slope: float
    intercept: float
    threshold: float
    validation: dict[str, float]


def calibrate(examples: Sequence[Example], logits: NDArray[np.float32], task: str) -> Calibration:
    known = np.array([getattr(example, task) is not None for example in examples])
    labels = np.array([bool(getattr(example, task)) for example in examples])[known]
    # one family, the worm's nuclear receptors, would otherwise be a quarter of the TFs
    sizes = Counter(example.family for example in examples)
    weights = np.array([max(sizes[e.family] / 25, 1) ** -0.7 if e.tf else 1 for e in examples])[
        known
    ]
    share = SHARE_IN_A_PROTEOME[task]
    weights *= np.where(labels, share / weights[labels].sum(), (1 - share) / weights[~labels].sum())

    inputs = logits[known, None].astype(np.float64)
    platt = LogisticRegression(C=1e6).fit(inputs, labels, weights * len(weights))
    probabilities = platt.predict_proba(inputs)[:, 1]

    def measures(threshold: float) -> dict[str, float]:
        return Scored(labels, probabilities, probabilities >= threshold).values(weights)

    def merit(threshold: float) -> float:
        values = measures(threshold)
        if task == "tf":
            return values["mcc"]
        # F2: the negatives hide binders that nobody has annotated, so a miss counts for more
        found, false = share * values["sensitivity"], (1 - share) * (1 - values["specificity"])
        return 5 * found / (4 * share + found + false)

    # the merit is smoothed, so that one protein cannot move the threshold far
    thresholds = np.arange(0.05, 0.8, 0.01)
    merits = np.convolve([merit(threshold) for threshold in thresholds], np.ones(15), "valid")
    threshold = round(float(thresholds[merits.argmax() + 7]), 2)
    validation = {name: round(value, 4) for name, value in measures(threshold).items()}
    return Calibration(float(platt.coef_[0, 0]), float(platt.intercept_[0]), threshold, validation)
