"""The SVM's grid search, on kernels that its settings share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import sklearn
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core.errors import TfpmError
from tfpm_core.learning.folds import Fold, Labels
from tfpm_core.learning.metrics import Numbers
from tfpm_core.parallel import map_in_order

# the kernel matrix is held in memory by each thread
MOST_PROTEINS = 20_000


class Grid(NamedTuple):
    """Values to try, whether features are standardised first, and what is maximised."""

    c: Sequence[float]
    gamma: Sequence[float]
    standardise: bool
    measure: str


FIRST_PAPER = Grid((0.01, 0.1, 1, 10, 100), (10, 1, 0.1, 0.01, 0.001), True, "auc")
_POWERS = tuple(2.0**power for power in range(-8, 13))
SECOND_PAPER = Grid(_POWERS, _POWERS, False, "accuracy")


class Choice(NamedTuple):
    score: float
    c: float
    gamma: float


def decisions(
    values: Numbers, labels: Labels, folds: Sequence[Fold], grid: Grid, threads: int
) -> list[Numbers]:
    """Return each fold's decision values for its test rows, as an array of gamma x C x rows."""
    if len(labels) > MOST_PROTEINS:
        raise TfpmError(f"an SVM takes up to {MOST_PROTEINS:,} proteins; use --classifier xgboost")
    shared = None if grid.standardise else euclidean_distances(values, squared=True)
    only_kernel = None
    if shared is not None and len(grid.gamma) == 1:
        only_kernel = np.exp(-grid.gamma[0] * shared)

    def run(fold: Fold) -> Numbers:
        train, test = fold
        distances = shared
        if distances is None:
            scaled = StandardScaler().fit(values[train]).transform(values)
            distances = euclidean_distances(scaled, squared=True)
        result = np.empty((len(grid.gamma), len(grid.c), len(test)))
        for row, gamma in enumerate(grid.gamma):
            kernel = np.exp(-gamma * distances) if only_kernel is None else only_kernel
            kernel = kernel.take(train, axis=1)
            result[row] = _along_c(kernel[train], kernel[test], labels[train], grid.c)
        return result

    return list(map_in_order(run, folds, threads))


def _along_c(train: Numbers, test: Numbers, labels: Labels, values: Sequence[float]) -> Numbers:
    result, largest, decided = np.empty((len(values), len(test))), np.inf, None
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for index in np.argsort(values):
            # once no multiplier reaches C, a larger C has the same solution
            if largest == np.inf:
                svm = SVC(C=values[index], kernel="precomputed", shrinking=False).fit(train, labels)
                decided = test[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0]
                if np.abs(svm.dual_coef_).max() < values[index]:
                    largest = values[index]
            result[index] = decided
    return result


def score_settings(found: Numbers, labels: Labels, measure: str) -> Numbers:
    """Score one fold's decision values for every setting at once."""
    if measure == "accuracy":
        accuracy: Numbers = ((found > 0) == labels).mean(axis=-1)
        return accuracy
    from scipy.stats import rankdata

    positives, negatives = labels.sum(), (~labels).sum()
    if not positives or not negatives:
        return np.full(found.shape[:-1], 0.5)
    rank_sums = rankdata(found, axis=-1)[..., labels].sum(axis=-1)
    auc: Numbers = (rank_sums - positives * (positives + 1) / 2) / (positives * negatives)
    return auc


def search(
    values: Numbers,
    labels: Labels,
    folds: Sequence[Fold],
    grid: Grid,
    threads: int,
    either_way: bool = False,
) -> Choice:
    """Return the setting with the best mean score over the folds.

    With `either_way` a reversed ranking counts too, as it does when a calibration may flip it.
    """
    found = decisions(values, labels, folds, grid, threads)
    pairs = zip(found, folds, strict=True)
    scores = np.mean(
        [score_settings(d, labels[test], grid.measure) for d, (_, test) in pairs], axis=0
    )
    if either_way and grid.measure == "auc":
        scores = np.maximum(scores, 1 - scores)
    # among equals, the smallest gamma and then C give the smoothest boundary
    best = np.argwhere(scores >= scores.max() - 1e-12)
    gamma, c = min((grid.gamma[row], grid.c[column]) for row, column in best)
    return Choice(float(scores.max()), c, gamma)
