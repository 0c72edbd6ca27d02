"""Cross-validation folds that keep each group of proteins together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import RepeatedKFold, StratifiedGroupKFold

from tfpm_core.errors import TfpmError

Indices = NDArray[np.intp]
# True for a positive.
Labels = NDArray[np.bool_]


class Fold(NamedTuple):
    """The rows to learn from, and those to test on."""

    train: Indices
    test: Indices


def fewest_groups(labels: Labels, groups: Indices) -> int:
    """Return the number of groups in the class that has fewer."""
    return min(len(set(groups[labels])), len(set(groups[~labels])))


def folds_that_fit(wanted: int, labels: Labels, groups: Indices) -> int:
    """Return the number of folds for a search, which makes do with fewer on a small set."""
    return max(min(wanted, fewest_groups(labels, groups)), 2)


def grouped_folds(
    labels: Labels, groups: Indices, count: int, seed: int, repeats: int = 1
) -> list[Fold]:
    """Return folds that split no group, each with about the same share of positives."""
    fewest = fewest_groups(labels, groups)
    if fewest < count:
        raise TfpmError(
            f"{count} folds need {count} distinct proteins (or groups of homologs) in each class, "
            f"and one class has {fewest}: add proteins, or use fewer folds"
        )
    folds = []
    for repeat in range(repeats):
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed + repeat)
        folds += [Fold(train, test) for train, test in splitter.split(labels, labels, groups)]
    return folds


def plain_folds(labels: Labels, count: int, seed: int, repeats: int = 1) -> list[Fold]:
    """Return the folds of Nguyen 2022, which heed neither groups nor labels."""
    splitter = RepeatedKFold(n_splits=count, n_repeats=repeats, random_state=seed)
    folds = [Fold(train, test) for train, test in splitter.split(labels)]
    if any(len(set(labels[fold.train])) < 2 for fold in folds):
        raise TfpmError("one class is too small: a fold holds all of it; add proteins")
    return folds


def jackknife_folds(groups: Indices) -> list[Fold]:
    """Return a fold for each group, which tests that group alone."""
    return [
        Fold(train=np.flatnonzero(groups != group), test=np.flatnonzero(groups == group))
        for group in np.unique(groups)
    ]
