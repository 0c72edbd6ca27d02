"""Probabilities and thresholds for whole proteomes, from the validation set.

Evidence is proteins x sources x 2. The sources are the words, the screen and the main network, and
each gives a score for DNA binding and one for being a TF.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tfpm_core.learning.metrics import Scored
from training.default.labels import Example

SHARE_IN_A_PROTEOME = {"dbp": 0.12, "tf": 0.05}
# Between these, the screen's probabilities of (DNA binding, TF) leave a protein in doubt, and the
# main network decides. There is no upper limit for TFs, since it must describe them all.
DOUBT_FROM, DOUBT_TO = (0.12, 0.03), (0.7, 2.0)

Values = NDArray[np.floating]


class Scale(NamedTuple):
    """Logistic regression from evidence to the two probabilities."""

    weights: Values
    intercepts: Values

    def probabilities(self, evidence: Values) -> Values:
        weighted = evidence[:, : len(self.weights)] * self.weights
        return np.asarray(expit(weighted.sum(axis=1) + self.intercepts))


class Calibration(NamedTuple):
    screen: Scale
    main: Scale
    thresholds: dict[str, float]
    validation: dict[str, dict[str, float]]


class Question:
    """One task's labels, with weights that make the validation set like a proteome."""

    def __init__(self, examples: Sequence[Example], task: str) -> None:
        self.task, self.share = task, SHARE_IN_A_PROTEOME[task]
        self.known = np.array([getattr(example, task) is not None for example in examples])
        self.labels = np.array([bool(getattr(example, task)) for example in examples])[self.known]
        # one family, the worm's nuclear receptors, would otherwise be a quarter of the TFs
        sizes = Counter(example.family for example in examples)
        damped = np.array([max(sizes[e.family] / 25, 1) ** -0.7 if e.tf else 1 for e in examples])
        weights, labels = damped[self.known], self.labels
        self.weights = weights * np.where(
            labels, self.share / weights[labels].sum(), (1 - self.share) / weights[~labels].sum()
        )

    def measures(self, probabilities: Values, threshold: float) -> dict[str, float]:
        known = probabilities[self.known]
        return Scored(self.labels, known, known >= threshold).performance(self.weights)._asdict()

    def merit(self, probabilities: Values, threshold: float) -> float:
        values = self.measures(probabilities, threshold)
        if self.task == "tf":
            return values["mcc"]
        # F2: the negatives hide binders that nobody has annotated, so a miss counts for more
        found = self.share * values["sensitivity"]
        false = (1 - self.share) * (1 - values["specificity"])
        return 5 * found / (4 * self.share + found + false)

    def best_threshold(self, probabilities: Values) -> float:
        # the merit is smoothed, so that one protein cannot move the threshold far
        thresholds = np.arange(0.05, 0.8, 0.01)
        merits = [self.merit(probabilities, threshold) for threshold in thresholds]
        return round(float(thresholds[np.convolve(merits, np.ones(15), "valid").argmax() + 7]), 2)


def _fit_scale(questions: Sequence[Question], evidence: Values) -> Scale:
    scale = Scale(np.zeros(evidence.shape[1:], np.float32), np.zeros(2, np.float32))
    for index, question in enumerate(questions):
        inputs = evidence[question.known, :, index].astype(np.float64)
        fitted = LogisticRegression(C=1e6).fit(
            inputs, question.labels, question.weights * len(inputs)
        )
        scale.weights[:, index], scale.intercepts[index] = fitted.coef_[0], fitted.intercept_[0]
    return scale


def in_doubt(probabilities: Values) -> NDArray[np.bool_]:
    return np.asarray(((probabilities >= DOUBT_FROM) & (probabilities <= DOUBT_TO)).any(axis=1))


def calibrate(examples: Sequence[Example], evidence: Values) -> Calibration:
    questions = [Question(examples, task) for task in SHARE_IN_A_PROTEOME]
    screen = _fit_scale(questions, evidence[:, :-1])
    main = _fit_scale(questions, evidence)
    first = screen.probabilities(evidence)
    passes = in_doubt(first)[:, None]
    final = np.where(passes, main.probabilities(evidence), first)
    final[:, 0] = final.max(axis=1)

    thresholds, validation = {}, {}
    for question, probabilities in zip(questions, final.T, strict=True):
        thresholds[question.task] = threshold = question.best_threshold(probabilities)
        measures = question.measures(probabilities, threshold)
        validation[question.task] = {name: round(value, 4) for name, value in measures.items()}
    return Calibration(screen, main, thresholds, validation)
