"""A random forest and XGBoost, each at its library's default settings."""

from typing import Any

import numpy as np
import onnx
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work
from tfpm_core.features.method import Matrix
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import FittedOnFeatures, HeldOut
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.saving import OPSET

# This is the newest that onnxmltools can write.
_XGBOOST_OPSET = 15


class _Trees(FittedOnFeatures):
    def __init__(self, data: Dataset, recipe: Recipe, estimator: Any) -> None:
        (positions,) = data.space.candidates
        super().__init__(data, positions)
        self._estimator = estimator.fit(data.values[:, positions], data.labels.astype(int))
        self._data, self._recipe = data, recipe

    def held_out(self) -> HeldOut:
        labels = self._data.labels
        folds = self._data.inner_folds(self._recipe)
        probabilities = []
        for fold in folds:
            values = self._data.values_for(fold, self.positions)
            estimator = clone(self._estimator).fit(
                values[fold.train], labels[fold.train].astype(int)
            )
            probabilities.append(_of_positive(estimator, values[fold.test]))
        tested = np.concatenate([fold.test for fold in folds])
        return HeldOut(labels[tested], np.concatenate(probabilities))

    def probabilities(self, data: Dataset) -> Numbers:
        return _of_positive(self._estimator, data.values[:, self.positions])


def _of_positive(estimator: Any, values: Matrix) -> Numbers:
    _negative, positive = estimator.predict_proba(values).T
    return np.asarray(positive, dtype=np.float64)


class Forest(_Trees):
    def __init__(self, data: Dataset, recipe: Recipe, work: Work) -> None:
        super().__init__(
            data, recipe, RandomForestClassifier(random_state=recipe.seed, n_jobs=work.threads)
        )

    def to_onnx(self) -> onnx.ModelProto:
        from skl2onnx import convert_sklearn
        from skl2onnx.common.data_types import FloatTensorType

        inputs = [("features", FloatTensorType([None, len(self.positions)]))]
        # Without the zipmap, the probabilities come as an array and not as a list of dicts.
        graph: onnx.ModelProto = convert_sklearn(
            self._estimator, initial_types=inputs, options={"zipmap": False}, target_opset=OPSET
        )
        return graph


class Xgboost(_Trees):
    def __init__(self, data: Dataset, recipe: Recipe, work: Work) -> None:
        from xgboost import XGBClassifier

        super().__init__(data, recipe, XGBClassifier(random_state=recipe.seed, n_jobs=work.threads))
        features_used = self._estimator.get_booster().get_score()
        if not features_used:
            raise TfpmError(
                "XGBoost learned nothing: too few proteins, or no feature tells them apart"
            )

    def to_onnx(self) -> onnx.ModelProto:
        from onnxmltools import convert_xgboost
        from onnxmltools.convert.common.data_types import FloatTensorType

        inputs = [("features", FloatTensorType([None, len(self.positions)]))]
        graph: onnx.ModelProto = convert_xgboost(
            self._estimator, initial_types=inputs, target_opset=_XGBOOST_OPSET
        )
        return graph
