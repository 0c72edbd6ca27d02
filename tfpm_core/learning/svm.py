"""An SVM with a radial kernel, and Platt's calibration of its decision values."""

import numpy as np
import onnx
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, map_in_order, with_progress
from tfpm_core.features.method import Matrix
from tfpm_core.learning import grid_search
from tfpm_core.learning.calibration import fit_logistic
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import FittedOnFeatures, HeldOut
from tfpm_core.learning.folds import Fold, sample_of
from tfpm_core.learning.grid_search import NGUYEN_2022, SANG_2020, Choice, Grid
from tfpm_core.learning.kernels import KernelExpansion, expansion_nodes, model_of
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.records.arrays import Labels

# Fitting time grows faster than the square of this.
_MOST_FITTED = 20_000

# Below this share of the rarer class, the most accurate setting may be one that never calls it.
_LEAST_SHARE_FOR_ACCURACY = 1 / 3
# A calibration that would reverse the ranking gets this slope: nearly flat, but in the SVM's order.
_LEAST_SLOPE = 0.1
_SCORE_DIGITS = 5


class Svm(FittedOnFeatures):
    """Searches the grid on each candidate set of columns, and is fitted on the best."""

    def __init__(self, data: Dataset, recipe: Recipe, work: Work) -> None:
        if len(data.labels) > _MOST_FITTED:
            raise TfpmError(
                f"an SVM takes up to {_MOST_FITTED:,} proteins; use --classifier xgboost"
            )
        grid = grid_for(data, recipe)
        positions, choice = _search(data, recipe, grid, work)
        super().__init__(data, positions)
        self.chosen = {
            "c": choice.c,
            "gamma": choice.gamma,
            f"search_{grid.measure}": round(choice.score, _SCORE_DIGITS),
        }
        self._expansion = _fit(data.values[:, positions], data.labels, grid, choice)

        def decide(fold: Fold) -> Numbers:
            values = data.values_for(fold, positions)
            expansion = _fit(values[fold.train], data.labels[fold.train], grid, choice)
            return expansion.scores(values[fold.test])

        folds = data.inner_folds(recipe)
        # A selection has threads of its own.
        threads = 1 if data.space.select_again else work.threads
        decided = np.concatenate(list(map_in_order(decide, folds, threads)))
        self._decisions = decided[:, np.newaxis]
        self._labels = np.concatenate([data.labels[fold.test] for fold in folds])
        self._calibration = fit_logistic(self._decisions, self._labels)
        self.reverses_ranking = bool(self._calibration.weights[0] < 0)
        if self.reverses_ranking and not recipe.allow_leaks:
            # `train` refuses such a model, but a fold of `evaluate` must still be scored.
            self._calibration = fit_logistic(self._decisions, self._labels, _LEAST_SLOPE)

    def held_out(self) -> HeldOut:
        return HeldOut(self._labels, self._calibration.probabilities(self._decisions))

    def probabilities(self, data: Dataset) -> Numbers:
        decided = self._expansion.scores(data.values[:, self.positions])
        return self._calibration.probabilities(decided[:, np.newaxis])

    def to_onnx(self) -> onnx.ModelProto:
        nodes = expansion_nodes(self._expansion, "features", "scores")
        return model_of(nodes, len(self.positions), self._calibration)


def grid_for(data: Dataset, recipe: Recipe) -> Grid:
    """Features of profiles get the grid of Sang 2020, and all others that of Nguyen 2022."""
    methods = data.space.methods
    is_of_profiles = bool(methods) and all(method.profile_kind for method in methods)
    grid = SANG_2020 if is_of_profiles else NGUYEN_2022
    grid = grid._replace(c=recipe.c or grid.c, gamma=recipe.gamma or grid.gamma)
    if recipe.allow_leaks:
        return grid
    share_of_positives = data.labels.mean()
    if min(share_of_positives, 1 - share_of_positives) < _LEAST_SHARE_FOR_ACCURACY:
        grid = grid._replace(measure="auc")
    # The AUC judges only the ranking, so the setting that wins by it may have any scale and offset.
    return grid._replace(centre=grid.measure == "auc")


def _search(data: Dataset, recipe: Recipe, grid: Grid, work: Work) -> tuple[list[int], Choice]:
    """Return the best of the candidate sets of columns, and its best setting."""
    sample = data.take(sample_of(data.labels, data.groups, grid_search.MOST_SEARCHED, recipe.seed))
    folds = sample.inner_folds(recipe, recipe.search_repeats)
    candidates = data.space.candidates
    choices = []
    for columns in with_progress(candidates, "feature sets", work.progress, len(candidates)):
        values = sample.values[:, columns]
        choices.append(
            grid_search.search(values, sample.labels, folds, grid, work.threads, recipe.allow_leaks)
        )
    best = int(np.argmax([choice.score for choice in choices]))
    return candidates[best], choices[best]


def _fit(values: Matrix, labels: Labels, grid: Grid, choice: Choice) -> KernelExpansion:
    offset, scale = np.zeros(values.shape[1]), np.ones(values.shape[1])
    if grid.standardise:
        scaler = StandardScaler().fit(values)
        offset, scale = scaler.mean_, 1 / scaler.scale_
    svm = SVC(C=choice.c, gamma=choice.gamma).fit((values - offset) * scale, labels)
    expansion = KernelExpansion(
        offset, scale, choice.gamma, svm.support_vectors_, svm.dual_coef_[0], svm.intercept_[0]
    )
    if not grid.centre:
        return expansion
    middle, gap = grid_search.between_classes(expansion.scores(values), labels)
    return expansion._replace(
        coefficients=expansion.coefficients / gap, intercept=(expansion.intercept - middle) / gap
    )
