"""A score from a radial kernel, in NumPy and as an ONNX graph."""

from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper
from sklearn.metrics.pairwise import rbf_kernel

from tfpm_core.features.method import Matrix, Vector
from tfpm_core.learning.calibration import Logistic
from tfpm_core.models.saving import OPSET

# A large set's whole kernel matrix would take gigabytes.
_ROWS_AT_A_TIME = 1000


class KernelExpansion(NamedTuple):
    """A score: intercept + the sum of coefficient x exp(-gamma x squared distance to a centre).

    The features are scaled first, to (feature - offset) x scale.
    """

    offset: Vector
    scale: Vector
    gamma: float
    centres: Matrix
    coefficients: Vector
    intercept: float

    def kernel(self, values: Matrix) -> Matrix:
        """Return each row's likeness to each centre."""
        scaled = (values - self.offset) * self.scale
        return np.asarray(rbf_kernel(scaled, self.centres, gamma=self.gamma))

    def scores(self, values: Matrix) -> Vector:
        starts = range(0, len(values), _ROWS_AT_A_TIME)
        blocks = [values[start : start + _ROWS_AT_A_TIME] for start in starts]
        return (
            np.concatenate([self.kernel(block) @ self.coefficients for block in blocks])
            + self.intercept
        )


def expansion_nodes(expansion: KernelExpansion, source: str, result: str) -> list[onnx.NodeProto]:
    return [
        _ml_node("Scaler", source, "scaled", offset=expansion.offset, scale=expansion.scale),
        _ml_node(
            "SVMRegressor",
            "scaled",
            result,
            kernel_type="RBF",
            # After gamma come two parameters of other kernels.
            kernel_params=[float(expansion.gamma), 0.0, 0.0],
            n_supports=len(expansion.centres),
            support_vectors=expansion.centres.ravel().tolist(),
            coefficients=expansion.coefficients,
            rho=[float(expansion.intercept)],
        ),
    ]


def model_of(nodes: list[onnx.NodeProto], width: int, logistic: Logistic) -> onnx.ModelProto:
    """Finish nodes that lead from `features` to `scores` with both classes' probabilities."""
    to_logits = _ml_node(
        "LinearRegressor",
        "scores",
        "logits",
        targets=2,
        coefficients=np.concatenate([-logistic.weights, logistic.weights]),
        intercepts=[-logistic.intercept, logistic.intercept],
    )
    nodes = [*nodes, to_logits, helper.make_node("Sigmoid", ["logits"], ["probabilities"])]
    inputs = [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, width])]
    outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, 2])]
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("ai.onnx.ml", 1)]
    return helper.make_model(
        helper.make_graph(nodes, "kernel", inputs, outputs), opset_imports=opsets
    )


def _ml_node(operator: str, source: str, result: str, **attributes: Any) -> onnx.NodeProto:
    return helper.make_node(operator, [source], [result], domain="ai.onnx.ml", **attributes)
