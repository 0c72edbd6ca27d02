"""Search for an SVM's C and gamma. The settings share their kernels, which saves most work."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import sklearn
from scipy.stats import rankdata
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core.external.threads import map_in_order
from tfpm_core.features.method import Matrix
from tfpm_core.learning.folds import Fold
from tfpm_core.learning.metrics import Numbers
from tfpm_core.records.arrays import Labels

# Settings are searched on a sample of at most this many proteins. Each thread holds about four
# matrices of their pairs, which take 128 MB each.
MOST_SEARCHED = 4000

_MEMORY_FOR_THREADS = 2 * 1024**3
_BYTES_A_PAIR = 4 * 8
# Centred decision values are rounded to this, since a model file could not hold a ranking that
# rests on smaller differences.
_DIGITS_KEPT = 3
# Scores that differ by less than this are equal but for rounding.
_TIE = 1e-12


class Grid(NamedTuple):
    """The values to try, and how they are compared.

    Attributes:
        standardise: Whether the features are standardised first.
        measure: What is maximised.
        centre: Whether decision values are shifted and scaled, to put the training positives' mean
            at 0.5 and the negatives' at -0.5. That makes them comparable between folds.
    """

    c: Sequence[float]
    gamma: Sequence[float]
    standardise: bool
    measure: Literal["auc", "accuracy"]
    centre: bool = False


NGUYEN_2022 = Grid(
    c=(0.01, 0.1, 1, 10, 100), gamma=(10, 1, 0.1, 0.01, 0.001), standardise=True, measure="auc"
)
_POWERS_OF_TWO = tuple(2.0**power for power in range(-8, 13))
SANG_2020 = Grid(c=_POWERS_OF_TWO, gamma=_POWERS_OF_TWO, standardise=False, measure="accuracy")


class Choice(NamedTuple):
    """The best setting, and its mean score over the folds."""

    score: float
    c: float
    gamma: float


def search(
    values: Matrix,
    labels: Labels,
    folds: Sequence[Fold],
    grid: Grid,
    threads: int,
    either_way: bool = False,
) -> Choice:
    """Return the setting with the best mean score over the folds.

    Args:
        either_way: Whether a reversed ranking counts too, because the calibration may flip it.
    """
    scores_by_fold = []
    for fold, decided in zip(folds, decisions(values, labels, folds, grid, threads), strict=True):
        score = _accuracies if grid.measure == "accuracy" else _aucs
        scores_by_fold.append(score(decided, labels[fold.test]))
    scores = np.mean(scores_by_fold, axis=0)
    if either_way and grid.measure == "auc":
        scores = np.maximum(scores, 1 - scores)

    # Among equals, the smallest gamma and then the smallest C give the smoothest boundary.
    best = np.argwhere(scores >= scores.max() - _TIE)
    gamma, c = min((grid.gamma[row], grid.c[column]) for row, column in best)
    return Choice(float(scores.max()), c, gamma)


def decisions(
    values: Matrix, labels: Labels, folds: Sequence[Fold], grid: Grid, threads: int
) -> list[Numbers]:
    """Return each fold's decision values for its test rows, as an array of gamma x C x rows."""
    threads = max(min(threads, _MEMORY_FOR_THREADS // (_BYTES_A_PAIR * len(labels) ** 2)), 1)

    # Without scaling, the distances are the same in every fold. With one gamma, the kernel is too.
    shared_distances = shared_kernel = None
    if not grid.standardise:
        shared_distances = euclidean_distances(values, squared=True)
        if len(grid.gamma) == 1:
            shared_kernel = np.exp(-grid.gamma[0] * shared_distances)

    def run(fold: Fold) -> Numbers:
        distances = shared_distances
        if distances is None:
            scaled = StandardScaler().fit(values[fold.train]).transform(values)
            distances = euclidean_distances(scaled, squared=True)
        by_gamma = []
        for gamma in grid.gamma:
            kernel = np.exp(-gamma * distances) if shared_kernel is None else shared_kernel
            by_gamma.append(_decisions_by_c(kernel, labels, fold, grid))
        return np.array(by_gamma)

    return list(map_in_order(run, folds, threads))


def between_classes(decided: Numbers, labels: Labels) -> tuple[float, float]:
    """Return the point midway between the classes' mean decision values, and their distance."""
    of_positives, of_negatives = decided[labels].mean(), decided[~labels].mean()
    return (of_positives + of_negatives) / 2, max(of_positives - of_negatives, _TIE)


def _decisions_by_c(kernel: Matrix, labels: Labels, fold: Fold, grid: Grid) -> Numbers:
    costs = grid.c
    against_training = kernel.take(fold.train, axis=1)
    train, test = against_training[fold.train], against_training[fold.test]
    result = np.empty((len(costs), len(fold.test)))

    ascending = np.argsort(costs)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for step, index in enumerate(ascending):
            svm = SVC(C=costs[index], kernel="precomputed", shrinking=False)
            svm.fit(train, labels[fold.train])
            multipliers = np.zeros(len(fold.train))
            multipliers[svm.support_] = svm.dual_coef_[0]
            if grid.centre:
                middle, gap = between_classes(train @ multipliers, labels[fold.train])
                result[index] = np.round((test @ multipliers - middle) / gap, _DIGITS_KEPT)
            else:
                result[index] = test @ multipliers + svm.intercept_[0]
            # C bounds the multipliers. Once none reaches it, a larger C has the same solution.
            if np.abs(svm.dual_coef_).max() < costs[index]:
                result[ascending[step:]] = result[index]
                break
    return result


def _accuracies(decided: Numbers, labels: Labels) -> Numbers:
    """Return the accuracy of every setting. The last axis of `decided` holds the proteins."""
    return np.asarray(((decided > 0) == labels).mean(axis=-1))


def _aucs(decided: Numbers, labels: Labels) -> Numbers:
    """Return the AUC of every setting, by the Mann-Whitney statistic."""
    positives, negatives = labels.sum(), (~labels).sum()
    if not positives or not negatives:
        return np.full(decided.shape[:-1], 0.5)
    rank_sums = rankdata(decided, axis=-1)[..., labels].sum(axis=-1)
    least_rank_sum = positives * (positives + 1) / 2
    return np.asarray((rank_sums - least_rank_sum) / (positives * negatives))
