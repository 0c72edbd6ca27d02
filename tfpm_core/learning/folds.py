"""Cross-validation folds that keep each group of proteins together."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import RepeatedKFold, StratifiedGroupKFold

from tfpm_core.errors import TfpmError
from tfpm_core.records.arrays import Indices, Labels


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
    # Beside a few huge groups, a fold may be left with nothing to test.
    return [fold for fold in folds if len(fold.test)]


def equalised(folds: list[Fold], labels: Labels, groups: Indices, seed: int) -> list[Fold]:
    """Trim the folds' training rows, so that all have the same numbers of both classes.

    A fold that tests a large family of positives would otherwise learn that positives are rare,
    and give that family low scores. With the folds' scores pooled, even random features would
    then score far below chance. Rows are taken from the largest groups, which lose least by it.
    """
    random = np.random.default_rng(seed)
    fewest_positives = min(int(labels[fold.train].sum()) for fold in folds)
    fewest_negatives = min(int((~labels[fold.train]).sum()) for fold in folds)
    trimmed = []
    for train, test in folds:
        positives = spread_over_groups(train[labels[train]], groups, fewest_positives, random)
        negatives = spread_over_groups(train[~labels[train]], groups, fewest_negatives, random)
        trimmed.append(Fold(np.sort(np.concatenate([positives, negatives])), test))
    return trimmed


def spread_over_groups(
    rows: Indices, groups: Indices, count: int, random: np.random.Generator
) -> Indices:
    """Draw `count` of the rows: first one of each group, then a second of each, and so on."""
    shuffled = random.permutation(rows)
    drawn: Counter[int] = Counter()
    turns = []
    for group in groups[shuffled].tolist():
        turns.append(drawn[group])
        drawn[group] += 1
    return np.asarray(shuffled[np.argsort(turns, kind="stable")[:count]])


def sample_of(labels: Labels, groups: Indices, most: int, seed: int) -> Indices:
    """Return all rows, or `most` of them that are as varied and as evenly labelled as can be."""
    rows = np.arange(len(labels))
    if len(rows) <= most:
        return rows
    random = np.random.default_rng(seed)
    rarer, commoner = sorted([rows[labels], rows[~labels]], key=len)
    of_rarer = spread_over_groups(rarer, groups, most // 2, random)
    of_commoner = spread_over_groups(commoner, groups, most - len(of_rarer), random)
    return np.sort(np.concatenate([of_rarer, of_commoner]))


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
