"""Turn the scores of proteins that were left out of training into probabilities and a threshold."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tfpm_core.features.method import Matrix
from tfpm_core.learning.metrics import Numbers, Scored
from tfpm_core.records.arrays import Labels
from tfpm_core.records.prediction import PROBABILITY_DIGITS

# A threshold whose MCC is within this many standard errors of the best is as good.
_STANDARD_ERRORS = 2


class Logistic(NamedTuple):
    """A probability from a weighted sum of scores."""

    weights: Numbers
    intercept: float

    def probabilities(self, scores: Matrix) -> Numbers:
        return np.asarray(expit(scores @ self.weights + self.intercept))


def fit_logistic(
    scores: Matrix, labels: Labels, least_weight: float | None = None, penalty: float = 0
) -> Logistic:
    """Fit a logistic regression, on Platt's softened labels, which keep its weights finite.

    Args:
        scores: Proteins x kinds of score.
        least_weight: A bound on every weight, which can keep a score from counting backwards.
        penalty: The strength of an L2 penalty on the weights.
    """
    positives, negatives = labels.sum(), (~labels).sum()
    targets = np.where(labels, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss_and_gradient(parameters: Numbers) -> tuple[float, Numbers]:
        weights, intercept = parameters[:-1], parameters[-1]
        logits = scores @ weights + intercept
        loss = np.sum(np.logaddexp(0, logits) - targets * logits) + penalty * weights @ weights / 2
        errors = expit(logits) - targets
        return float(loss), np.append(scores.T @ errors + penalty * weights, errors.sum())

    count = scores.shape[1]
    start = np.append(np.zeros(count), np.log((positives + 1) / (negatives + 1)))
    bounds = [(least_weight, None)] * count + [(None, None)]
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12)
    return Logistic(best.x[:-1], float(best.x[-1]))


def choose_threshold(labels: Labels, probabilities: Numbers) -> float:
    """Return the probability from which calls have the best MCC, which suits a rare class too.

    >>> choose_threshold(np.array([0, 0, 0, 1], bool), np.array([0.01, 0.02, 0.1, 0.3]))
    0.2
    """
    # A call follows the probability as the table shows it.
    probabilities = probabilities.round(PROBABILITY_DIGITS)
    distinct = np.unique(probabilities)[::-1]
    if len(distinct) == 1:
        return 0.5
    # Leave out the curve's ends, where no protein or every protein is called.
    curve = Scored(labels, probabilities).curve()
    true, false = curve.true[1:-1], curve.false[1:-1]
    positives, negatives, called = curve.true[-1], curve.false[-1], true + false
    spread = np.sqrt(positives * negatives * called * (positives + negatives - called))
    mccs = (true * negatives - false * positives) / spread

    # Which of several nearly equal thresholds wins is down to chance. Among them, the one that
    # calls as many proteins as there are positives carries over best to new proteins.
    standard_error = 1 / np.sqrt(positives + negatives)
    good = np.flatnonzero(mccs >= mccs.max() - _STANDARD_ERRORS * standard_error)
    chosen = good[np.abs(called[good] - positives).argmin()]
    lowest_called, highest_not_called = distinct[chosen], distinct[chosen + 1]
    return round(float(lowest_called + highest_not_called) / 2, PROBABILITY_DIGITS + 1)
