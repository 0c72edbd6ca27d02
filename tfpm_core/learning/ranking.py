"""Rank features by the importance that a tree ensemble gives them."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectorMixin

from tfpm_core.features.method import Matrix
from tfpm_core.learning.folds import equalised, folds_that_fit, grouped_folds, sample_of
from tfpm_core.learning.grid_search import MOST_SEARCHED, Grid, decisions
from tfpm_core.learning.metrics import Numbers
from tfpm_core.records.arrays import Indices, Labels
from tfpm_core.records.choices import Ranker

# The numbers of features that Sang 2020 tries.
_COUNTS_TRIED = range(10, 651, 10)
# With this few features, steps of ten would be too coarse, so every number is tried.
_FEW_FEATURES = 40
# Split counts come nearest to the figures of Sang 2020, but can favour noise on a small set.
_XGBOOST_IMPORTANCE = {"xgboost": "total_gain", "xgboost-splits": "weight"}


class ImportanceSelector(SelectorMixin, BaseEstimator):
    """A scikit-learn transformer that keeps the `top` features.

    With `top=None`, cross-validation chooses the number.

    Attributes:
        importances_: Each feature's importance.
        order_: The features' positions, the most important first.
        top_: How many are kept.
        accuracies_: The accuracy with each number of features, if the number was chosen.
    """

    def __init__(
        self,
        ranker: Ranker = "xgboost",
        top: int | None = None,
        folds: int = 5,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self.ranker = ranker
        self.top = top
        self.folds = folds
        self.seed = seed
        self.threads = threads

    def fit(self, values: Matrix, labels: Labels, groups: Indices | None = None) -> Self:
        values, labels = np.asarray(values), np.asarray(labels, dtype=bool)
        self.n_features_in_ = values.shape[1]
        self.importances_ = self._importances(values, labels)
        self.order_ = _most_important_first(self.importances_)
        if self.top is None:
            self.accuracies_ = self.accuracy_by_count(values, labels, groups)
            self.top_ = max(self.accuracies_, key=lambda count: self.accuracies_[count])
        else:
            self.top_ = min(self.top, self.n_features_in_)
        return self

    def accuracy_by_count(
        self, values: Matrix, labels: Labels, groups: Indices | None
    ) -> dict[int, float]:
        """Cross-validate an SVM on the best K features, ranking them anew inside each fold."""
        groups = np.arange(len(labels)) if groups is None else groups
        rows = sample_of(labels, groups, MOST_SEARCHED, self.seed)
        values, labels, groups = values[rows], labels[rows], groups[rows]
        folds = grouped_folds(labels, groups, folds_that_fit(self.folds, labels, groups), self.seed)
        folds = equalised(folds, labels, groups, self.seed)
        right_calls = dict.fromkeys(_counts_to_try(values.shape[1]), 0)
        for fold in folds:
            order = _most_important_first(self._importances(values[fold.train], labels[fold.train]))
            for count in right_calls:
                # These are scikit-learn's defaults for standardised features.
                grid = Grid(c=[1], gamma=[1 / count], standardise=True, measure="accuracy")
                (decided,) = decisions(values[:, order[:count]], labels, [fold], grid, threads=1)
                right_calls[count] += int(((decided > 0) == labels[fold.test]).sum())
        return {count: right / len(labels) for count, right in right_calls.items()}

    def _importances(self, values: Matrix, labels: Labels) -> Numbers:
        if self.ranker == "forest":
            ensemble = RandomForestClassifier(random_state=self.seed, n_jobs=self.threads)
        else:
            from xgboost import XGBClassifier

            # Many shallow trees, each on a sample of the columns and on coarse bins, rank thousands
            # of features quickly. These settings were picked on PDB1075, as the paper gives none.
            ensemble = XGBClassifier(
                n_estimators=300,
                max_depth=2,
                colsample_bylevel=0.3,
                max_bin=32,
                importance_type=_XGBOOST_IMPORTANCE[self.ranker],
                random_state=self.seed,
                n_jobs=self.threads,
            )
        return np.asarray(ensemble.fit(values, labels).feature_importances_, dtype=np.float64)

    def _get_support_mask(self) -> Labels:
        return np.isin(np.arange(self.n_features_in_), self.order_[: self.top_])


def _most_important_first(importances: Numbers) -> Indices:
    return np.argsort(-importances, kind="stable")


def _counts_to_try(total: int) -> list[int]:
    """Return the numbers of features to try, among `total`.

    >>> _counts_to_try(3), _counts_to_try(45)
    ([1, 2, 3], [10, 20, 30, 40, 45])
    """
    if total <= _FEW_FEATURES:
        return list(range(1, total + 1))
    if total <= _COUNTS_TRIED[-1]:
        return [*(count for count in _COUNTS_TRIED if count < total), total]
    return list(_COUNTS_TRIED)
