"""Fit a recipe on features: selection, the search, the classifier and its calibration."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import onnx
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core.errors import TfpmError
from tfpm_core.features.methods import methods_behind
from tfpm_core.learning import svm
from tfpm_core.learning.conversion import to_onnx
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold, fewest_groups, make_folds
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.ranking import ImportanceSelector, tree_ensemble
from tfpm_core.learning.recipe import Recipe


class Fitted(Protocol):
    """A trained classifier: `input` and `chosen` go into its card."""

    input: dict[str, Any]
    chosen: dict[str, Any]
    reversed: bool

    def probabilities(self, inputs: Any) -> Numbers: ...
    def to_onnx(self) -> onnx.ModelProto: ...


def fit(data: Dataset, recipe: Recipe, threads: int) -> Fitted:
    """Make every choice of the recipe from `data` alone, and fit the classifier."""
    if recipe.classifier == "cnn":
        from tfpm_core.learning.cnn import Ensemble

        return Ensemble(data, recipe, threads)

    candidates, chosen = data.candidates, dict[str, Any]()
    if recipe.ranker:
        selector = ImportanceSelector(
            recipe.ranker, recipe.top, recipe.search_folds, recipe.seed, threads
        )
        selector.fit(data.inputs, data.labels, data.groups)
        candidates, chosen["top"] = [selector.order_[: selector.top_].tolist()], selector.top_
    positions = candidates[0]
    if recipe.classifier == "svm":
        grid, folds = grid_for(data, recipe), _search_folds(data, recipe)
        choices = [
            svm.search(
                data.inputs[:, columns], data.labels, folds, grid, threads, recipe.allow_leaks
            )
            for columns in candidates
        ]
        best = int(np.argmax([choice.score for choice in choices]))
        positions, (score, c, gamma) = candidates[best], choices[best]
        chosen |= {"c": c, "gamma": gamma, f"search_{grid.measure}": round(score, 5)}
        steps = [StandardScaler()] * grid.standardise + [SVC(C=c, gamma=gamma)]
        once = folds[: len(folds) // recipe.search_repeats]
        estimator = CalibratedClassifierCV(make_pipeline(*steps), cv=once, ensemble=False)
    else:
        estimator = tree_ensemble(recipe.classifier, recipe.seed, threads)
    estimator.fit(data.inputs[:, positions], data.labels.astype(int))
    if recipe.classifier == "xgboost" and not estimator.get_booster().get_score():
        raise TfpmError("XGBoost learned nothing: too few proteins, or no feature tells them apart")
    model_input = {"type": "features", "columns": [data.columns[at] for at in positions]}
    # scikit-learn's sigmoid is 1 / (1 + exp(a f + b)), so a positive `a` turns the ranking over
    flipped = recipe.classifier == "svm" and _calibrated(estimator).calibrators[0].a_ > 0
    return _OnFeatures(estimator, positions, model_input, chosen, bool(flipped), recipe.allow_leaks)


def grid_for(data: Dataset, recipe: Recipe) -> svm.Grid:
    """Profile features get the second paper's grid and no scaling; all others the first's."""
    methods = methods_behind(data.columns)
    grid = svm.SECOND_PAPER if methods and all(m.kind for m in methods) else svm.FIRST_PAPER
    return grid._replace(c=recipe.c or grid.c, gamma=recipe.gamma or grid.gamma)


def _search_folds(data: Dataset, recipe: Recipe) -> list[Fold]:
    count = max(min(recipe.search_folds, fewest_groups(data.labels, data.groups)), 2)
    groups = None if recipe.allow_leaks else data.groups
    return make_folds(data.labels, groups, count, recipe.seed, recipe.search_repeats)


def _calibrated(estimator: CalibratedClassifierCV) -> Any:
    return estimator.calibrated_classifiers_[0]


@dataclass
class _OnFeatures:
    estimator: Any
    positions: list[int]
    input: dict[str, Any]
    chosen: dict[str, Any]
    reversed: bool
    may_reverse: bool

    def probabilities(self, inputs: Numbers) -> Numbers:
        values = inputs[:, self.positions]
        if self.reversed and not self.may_reverse:
            # a fold near chance must still be scored, so it keeps the SVM's own ranking
            return np.asarray(
                expit(_calibrated(self.estimator).estimator.decision_function(values))
            )
        return np.asarray(self.estimator.predict_proba(values)[:, 1], dtype=np.float64)

    def to_onnx(self) -> onnx.ModelProto:
        return to_onnx(self.estimator, len(self.positions))
