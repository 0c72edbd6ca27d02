"""Export the network as one ONNX graph with 8-bit weights, for one protein at a time."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnxruntime import quantization

from tfpm_core.default_model import network_input
from tfpm_core.learning.saving import OPSET, store_at_half_precision
from training.default import families
from training.default.calibration import Calibration
from training.default.network import Convolution, Network, Tensor

# from residues and their blocks' evidence of a domain, to similarities and preferences
Methylation = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


def run_alone(network: Network, codes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return one protein's call logits, family logits and trunk state."""
    state, features, hits = network.positions(tf.reshape(codes, (1, 1, -1)))
    pooled = [tf.reduce_max(x, axis=(1, 2)) for x in (features, hits)]
    calls, family, _ = network.protein([*pooled, tf.reduce_mean(state, axis=(1, 2))])
    return tf.reshape(calls, [2]), family, state


def domain_probabilities(network: Network, state: Tensor) -> Tensor:
    """Return for each block the probability that it lies in each TF family's domain."""
    logits = network.head_classes(tf.reshape(state, (-1, state.shape[-1])))
    return tf.nn.softmax(logits)[:, 1 : 1 + len(families.FAMILIES)]


def export(
    network: Network,
    dbp: Calibration,
    tf_: Calibration,
    methylation: Methylation,
    samples: Sequence[str],
) -> onnx.ModelProto:
    """Return the graph. `samples` are proteins that set the ranges of the 8-bit values."""
    for layer in network.layers:
        if isinstance(layer, Convolution):
            layer.fold()

    def predict(codes: Tensor) -> list[Tensor]:
        logits, family, state = run_alone(network, codes)
        calls = tf.sigmoid(logits * [dbp.slope, tf_.slope] + [dbp.intercept, tf_.intercept])

        def details() -> list[Tensor]:
            domains = domain_probabilities(network, state)
            return [
                tf.nn.softmax(family[0]),
                domains,
                *methylation(codes, tf.reduce_sum(domains, 1)),
            ]

        def nothing() -> list[Tensor]:
            return [tf.zeros(shape) for shape in ([1], [1, 1], [1], [1])]

        # the margin covers the rounding of probabilities in the table
        found = tf.cond(calls[1] >= tf_.threshold - 0.001, details, nothing)
        # a TF binds DNA
        return [tf.stack([tf.reduce_max(calls), calls[1]]), *found]

    signature = [tf.TensorSpec((1, None), tf.int32, "residues")]
    graph = tf2onnx.convert.from_function(tf.function(predict), signature, OPSET)[0]
    quantised = _quantise(graph, samples)
    for node in quantised.graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                store_at_half_precision(attribute.g)
    store_at_half_precision(quantised.graph)
    return quantised


def _quantise(graph: onnx.ModelProto, samples: Sequence[str]) -> onnx.ModelProto:
    feeds = ({"residues": network_input(sequence)} for sequence in samples)

    class Reader(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(feeds, None)

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "quantised.onnx")
        # 7-bit weights: processors without VNNI overflow with 8
        quantization.quantize_static(
            graph,
            path,
            Reader(),
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "MatMul", "MaxPool", "Relu", "Transpose", "Gather"],
            nodes_to_exclude=[n.name for n in graph.graph.node if "head_" in n.name],
        )
        return onnx.load(path)
