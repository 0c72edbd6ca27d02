"""Rank features by the importance that a tree ensemble gives them."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectorMixin

from tfpm_core.learning import svm
from tfpm_core.learning.folds import Indices, Labels, fewest_groups, make_folds
from tfpm_core.learning.metrics import Numbers
from tfpm_core.vocabulary import Ranker

_PAPERS_COUNTS = range(10, 651, 10)
# many shallow trees rank thousands of features quickly
_RANKING = {"n_estimators": 300, "max_depth": 2, "colsample_bylevel": 0.3, "max_bin": 32}
# Split counts come nearest to the second paper's figures, but can favour noise on a small set.
_IMPORTANCE = {"xgboost": "total_gain", "xgboost-splits": "weight"}


def tree_ensemble(kind: str, seed: int, threads: int, ranking: bool = False) -> Any:
    """Return a forest or XGBoost, at its library's defaults unless it is XGBoost for ranking."""
    if kind == "forest":
        return RandomForestClassifier(random_state=seed, n_jobs=threads)
    from xgboost import XGBClassifier

    settings = _RANKING | {"importance_type": _IMPORTANCE[kind]} if ranking else {}
    return XGBClassifier(random_state=seed, n_jobs=threads, **settings)


class ImportanceSelector(SelectorMixin, BaseEstimator):
    """A scikit-learn transformer that keeps the `top` features.

    With `top=None`, cross-validation chooses the number. Fitting sets `importances_`, `order_`
    (best first), `top_` and, if it was chosen, `accuracies_`.
    """

    def __init__(
        self,
        ranker: Ranker = "xgboost",
        top: int | None = None,
        folds: int = 5,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self.ranker, self.top, self.folds, self.seed, self.threads = (
            ranker,
            top,
            folds,
            seed,
            threads,
        )

    def fit(
        self, values: Numbers, labels: Labels, groups: Indices | None = None
    ) -> "ImportanceSelector":
        values, labels = np.asarray(values), np.asarray(labels, dtype=bool)
        self.n_features_in_ = values.shape[1]
        self.importances_ = self._importances(values, labels)
        self.order_ = np.argsort(-self.importances_, kind="stable")
        if self.top is None:
            self.accuracies_ = self.accuracy_by_count(values, labels, groups)
        self.top_ = min(
            self.top or max(self.accuracies_, key=self.accuracies_.__getitem__), len(self.order_)
        )
        return self

    def accuracy_by_count(
        self, values: Numbers, labels: Labels, groups: Indices | None
    ) -> dict[int, float]:
        """Cross-validate an SVM on the best K features, ranking them anew inside each fold."""
        total = values.shape[1]
        counts = [k for k in (_PAPERS_COUNTS if total > 40 else range(1, total)) if k < total]
        counts += [total] if total <= _PAPERS_COUNTS[-1] else []
        groups = np.arange(len(labels)) if groups is None else groups
        count = max(min(self.folds, fewest_groups(labels, groups)), 2)
        right = np.zeros(len(counts))
        for train, test in make_folds(labels, groups, count, self.seed):
            order = np.argsort(-self._importances(values[train], labels[train]), kind="stable")
            for index, k in enumerate(counts):
                grid = svm.Grid([1], [1 / k], standardise=True, measure="accuracy")
                found = svm.decisions(values[:, order[:k]], labels, [(train, test)], grid, 1)[0]
                right[index] += ((found > 0) == labels[test]).sum()
        return dict(zip(counts, (right / len(labels)).tolist(), strict=True))

    def _importances(self, values: Numbers, labels: Labels) -> Numbers:
        ensemble = tree_ensemble(self.ranker, self.seed, self.threads, ranking=True)
        ensemble.fit(values, labels)
        return np.asarray(ensemble.feature_importances_, dtype=np.float64)

    def _get_support_mask(self) -> Labels:
        return np.isin(np.arange(self.n_features_in_), self.order_[: self.top_])
