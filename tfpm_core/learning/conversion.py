"""Classifiers on features as ONNX graphs, whose last output holds both classes' probabilities."""

from typing import Any

import onnx
from onnx import TensorProto, helper

from tfpm_core.learning.saving import OPSET

_INPUT = "features"


def to_onnx(estimator: Any, width: int) -> onnx.ModelProto:
    graph: onnx.ModelProto
    if hasattr(estimator, "calibrated_classifiers_"):
        graph = _calibrated_svm(estimator.calibrated_classifiers_[0], width)
    elif hasattr(estimator, "get_booster"):
        from onnxmltools import convert_xgboost
        from onnxmltools.convert.common.data_types import FloatTensorType as Tensor

        inputs = [(_INPUT, Tensor([None, width]))]
        graph = convert_xgboost(estimator, initial_types=inputs, target_opset=15)
    else:
        from skl2onnx import convert_sklearn
        from skl2onnx.common.data_types import FloatTensorType

        inputs = [(_INPUT, FloatTensorType([None, width]))]
        graph = convert_sklearn(
            estimator, initial_types=inputs, options={"zipmap": False}, target_opset=OPSET
        )
    return graph


def _calibrated_svm(calibrated: Any, width: int) -> onnx.ModelProto:
    """Built from ONNX's operators, since skl2onnx swaps the classes of a calibrated pipeline."""
    *scalers, svm = calibrated.estimator
    sigmoid = calibrated.calibrators[0]
    offset, scale = (scalers[0].mean_, 1 / scalers[0].scale_) if scalers else ([0.0], [1.0])

    def node(operator: str, source: str, result: str, **settings: Any) -> onnx.NodeProto:
        return helper.make_node(operator, [source], [result], domain="ai.onnx.ml", **settings)

    nodes = [
        node("Scaler", _INPUT, "scaled", offset=offset, scale=scale),
        node(
            *("SVMRegressor", "scaled", "decision"),
            kernel_type="RBF",
            kernel_params=[float(svm.gamma), 0.0, 0.0],
            n_supports=len(svm.support_),
            support_vectors=svm.support_vectors_.ravel().tolist(),
            coefficients=svm.dual_coef_[0],
            rho=svm.intercept_,
        ),
        node(
            *("LinearRegressor", "decision", "logits"),
            targets=2,
            coefficients=[float(sigmoid.a_), -float(sigmoid.a_)],
            intercepts=[float(sigmoid.b_), -float(sigmoid.b_)],
        ),
        helper.make_node("Sigmoid", ["logits"], ["probabilities"]),
    ]
    inputs = [helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, [None, width])]
    outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, 2])]
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("ai.onnx.ml", 1)]
    return helper.make_model(helper.make_graph(nodes, "svm", inputs, outputs), opset_imports=opsets)
