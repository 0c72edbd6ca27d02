"""A random forest and XGBoost, each at its library's default settings."""

from typing import Any

import numpy as np
import onnx
from sklearn.ensemble import RandomForestClassifier

from tfpm_core.errors import TfpmError
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import FittedOnFeatures
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.saving import OPSET

# This is the newest that onnxmltools can write.
_XGBOOST_OPSET = 15


class _Trees(FittedOnFeatures):
    def __init__(self, data: Dataset, estimator: Any) -> None:
        (positions,) = data.space.candidates
        super().__init__(data, positions)
        self._estimator = estimator.fit(data.values[:, positions], data.labels.astype(int))

    def probabilities(self, data: Dataset) -> Numbers:
        _negative, positive = self._estimator.predict_proba(data.values[:, self.positions]).T
        return np.asarray(positive, dtype=np.float64)


class Forest(_Trees):
    def __init__(self, data: Dataset, recipe: Recipe, threads: int) -> None:
        super().__init__(data, RandomForestClassifier(random_state=recipe.seed, n_jobs=threads))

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
    def __init__(self, data: Dataset, recipe: Recipe, threads: int) -> None:
        from xgboost import XGBClassifier

        super().__init__(data, XGBClassifier(random_state=recipe.seed, n_jobs=threads))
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
