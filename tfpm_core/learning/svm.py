"""An SVM with a radial kernel, and Platt's calibration of its decision values."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import FittedOnFeatures
from tfpm_core.learning.folds import Fold, folds_that_fit, grouped_folds, plain_folds
from tfpm_core.learning.grid_search import NGUYEN_2022, SANG_2020, Grid, search
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.saving import OPSET

_SCORE_DIGITS = 5


class Svm(FittedOnFeatures):
    """Searches the grid on each candidate set of columns, and is fitted on the best."""

    def __init__(self, data: Dataset, recipe: Recipe, threads: int) -> None:
        grid, folds = grid_for(data, recipe), _search_folds(data, recipe)
        choices = [
            search(data.values[:, columns], data.labels, folds, grid, threads, recipe.allow_leaks)
            for columns in data.space.candidates
        ]
        best = int(np.argmax([choice.score for choice in choices]))
        choice = choices[best]
        super().__init__(data, data.space.candidates[best])
        self.chosen = {
            "c": choice.c,
            "gamma": choice.gamma,
            f"search_{grid.measure}": round(choice.score, _SCORE_DIGITS),
        }

        scaler = StandardScaler(with_mean=grid.standardise, with_std=grid.standardise)
        pipeline = make_pipeline(scaler, SVC(C=choice.c, gamma=choice.gamma))
        # The calibration needs one decision value for each protein, so it takes the first repeat.
        first_repeat = folds[: len(folds) // recipe.search_repeats]
        calibration = CalibratedClassifierCV(pipeline, cv=first_repeat, ensemble=False)
        calibration.fit(data.values[:, self.positions], data.labels.astype(int))

        (calibrated,) = calibration.calibrated_classifiers_
        (sigmoid,) = calibrated.calibrators
        self._pipeline = calibrated.estimator
        # scikit-learn's sigmoid is 1 / (1 + exp(a * decision + b)).
        self._slope, self._intercept = -float(sigmoid.a_), -float(sigmoid.b_)
        self.reverses_ranking = self._slope < 0
        if self.reverses_ranking and not recipe.allow_leaks:
            # `train` refuses such a model. A fold of `evaluate` must still be scored, though, so
            # it keeps the SVM's own ranking.
            self._slope, self._intercept = 1.0, 0.0

    def probabilities(self, data: Dataset) -> Numbers:
        decided = self._pipeline.decision_function(data.values[:, self.positions])
        return np.asarray(expit(self._slope * decided + self._intercept))

    def to_onnx(self) -> onnx.ModelProto:
        """Build the graph by hand, since skl2onnx swaps the classes of a calibrated pipeline."""
        scaler, svm = self._pipeline
        offset, scale = (scaler.mean_, 1 / scaler.scale_) if scaler.with_std else ([0.0], [1.0])
        nodes = [
            _ml_node("Scaler", "features", "scaled", offset=offset, scale=scale),
            _ml_node(
                "SVMRegressor",
                "scaled",
                "decision",
                kernel_type="RBF",
                # After gamma come two parameters of other kernels.
                kernel_params=[float(svm.gamma), 0.0, 0.0],
                n_supports=len(svm.support_),
                support_vectors=svm.support_vectors_.ravel().tolist(),
                coefficients=svm.dual_coef_[0],
                rho=svm.intercept_,
            ),
            _ml_node(
                "LinearRegressor",
                "decision",
                "logits",
                targets=2,
                coefficients=[-self._slope, self._slope],
                intercepts=[-self._intercept, self._intercept],
            ),
            helper.make_node("Sigmoid", ["logits"], ["probabilities"]),
        ]
        width = len(self.positions)
        inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, width])]
        outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, 2])]
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("ai.onnx.ml", 1)]
        graph = helper.make_graph(nodes, "svm", inputs, outputs)
        return helper.make_model(graph, opset_imports=opsets)


def grid_for(data: Dataset, recipe: Recipe) -> Grid:
    """Features of profiles get the grid of Sang 2020, and all others that of Nguyen 2022."""
    methods = data.space.methods
    is_of_profiles = bool(methods) and all(method.profile_kind for method in methods)
    grid = SANG_2020 if is_of_profiles else NGUYEN_2022
    return grid._replace(c=recipe.c or grid.c, gamma=recipe.gamma or grid.gamma)


def _search_folds(data: Dataset, recipe: Recipe) -> list[Fold]:
    count = folds_that_fit(recipe.search_folds, data.labels, data.groups)
    if recipe.allow_leaks:
        return plain_folds(data.labels, count, recipe.seed, recipe.search_repeats)
    return grouped_folds(data.labels, data.groups, count, recipe.seed, recipe.search_repeats)


def _ml_node(operator: str, source: str, result: str, **attributes: Any) -> onnx.NodeProto:
    return helper.make_node(operator, [source], [result], domain="ai.onnx.ml", **attributes)
