"""Export the model as one ONNX graph, for one protein at a time.

residues ─► screen, words ─► in doubt? ─yes─► main network ─► TF? ─yes─► details
"""

import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization

from tfpm_core.annotation.network import network_input
from tfpm_core.models.saving import OPSET, store_at_half_precision
from training.default import families
from training.default.calibration import DOUBT_FROM, DOUBT_TO, Calibration, Scale
from training.default.graphs import as_model, chain
from training.default.lookup import lookup_graph
from training.default.network import Convolution, Network, Tensor


class Methylation(NamedTuple):
    """The comparison with the TFs whose methylation preference was measured.

    Attributes:
        compare: From residues and their blocks' evidence of a domain, to similarities and
            preferences.
        families: The families of the measured TFs.
    """

    compare: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
    families: Collection[str]


# The comparison takes nearly as long as the main network. It is skipped, as it could give no call,
# where less than this share of a TF's evidence lies in the families of the measured TFs.
_LEAST_SHARE_IN_MEASURED_FAMILIES = 0.1

# the shape of each detail, for a protein that has none
_NO_DETAILS = {"family": [1], "domains": [1, 1], "similarities": [1], "preferences": [1]}
OUTPUTS = ("calls", *_NO_DETAILS)
_FLOAT = onnx.TensorProto.FLOAT


def run_alone(network: Network, scores: list[Tensor]) -> tuple[Tensor, Tensor]:
    """Return one protein's summary and trunk state, from the scores of its banks."""
    state, features, hits = network.positions(scores)
    pooled = [tf.reduce_max(x, axis=(1, 2)) for x in (features, hits)]
    return network.summary_of([*pooled, tf.reduce_mean(state, axis=(1, 2))]), state


def _head(network: Network, summary: Tensor, start: int, end: int) -> Tensor:
    """Compute only some outputs: those for GO terms serve training alone."""
    with tf.init_scope():
        kernel, bias = network.head_protein.get_weights()
    return tf.matmul(summary, kernel[:, start:end]) + bias[start:end]


def describe(network: Network, summary: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """Return the probability of each TF family: of the protein, and of each block's domain."""
    family = _head(network, summary, *network.splits)[0]
    blocks = network.head_classes(tf.reshape(state, (-1, state.shape[-1])))
    return tf.nn.softmax(family), tf.nn.softmax(blocks)[:, 1 : 1 + len(families.FAMILIES)]


def export(
    screen: Network,
    words: onnx.GraphProto,
    main: Network,
    calibration: Calibration,
    methylation: Methylation,
    samples: Sequence[str],
) -> onnx.ModelProto:
    """Return the graph. `samples` are proteins that set the ranges of the 8-bit values."""
    assert DOUBT_FROM[1] < calibration.thresholds["tf"], "the screen cannot describe a TF"
    for layer in (*screen.layers, *main.layers):
        if isinstance(layer, Convolution):
            layer.folded = layer.folded_weights()
    (screen_bank,), (motifs, windows) = screen.banks(), main.banks()
    rest = _quantise(_main_graph(main, calibration, methylation), main, samples)
    closer_look = chain(lookup_graph(motifs, "motifs"), lookup_graph(windows, "windows"), rest)
    graph = chain(
        words,
        lookup_graph(screen_bank, "first_scores"),
        _screen_graph(screen, calibration).graph,
    )
    names = [f"final_{name}" for name in OUTPUTS]
    graph.node.append(
        helper.make_node("If", ["passes"], names, then_branch=closer_look, else_branch=_settled())
    )
    graph.ClearField("output")
    graph.output.extend(helper.make_tensor_value_info(name, _FLOAT, None) for name in names)
    store_at_half_precision(graph)
    return as_model(graph)


def _calls(evidence: Tensor, scale: Scale) -> Tensor:
    return tf.sigmoid(tf.reduce_sum(evidence * scale.weights, axis=0) + scale.intercepts)


def _tfs_bind_dna(calls: Tensor) -> Tensor:
    return tf.maximum(calls, tf.gather(calls, [1, 1]))


def _convert(
    function: Callable[..., dict[str, Tensor]], **shapes: list[int | None]
) -> onnx.ModelProto:
    types = {"residues": tf.int32}
    signature = [tf.TensorSpec(s, types.get(name, tf.float32), name) for name, s in shapes.items()]
    model: onnx.ModelProto
    model, _ = tf2onnx.convert.from_function(tf.function(function), signature, OPSET)
    return model


def _screen_graph(screen: Network, calibration: Calibration) -> onnx.ModelProto:
    def run(word_scores: Tensor, first_scores: Tensor) -> dict[str, Tensor]:
        logits = _head(screen, run_alone(screen, [first_scores])[0], 0, 2)
        evidence = tf.concat([word_scores, logits], axis=0)
        calls = _calls(evidence, calibration.screen)
        passes = tf.reduce_max((calls - DOUBT_FROM) * (DOUBT_TO - calls)) >= 0
        return {"evidence": evidence, "first_calls": _tfs_bind_dna(calls), "passes": passes}

    filters = len(screen.banks()[0].bias)
    return _convert(run, word_scores=[1, 2], first_scores=[1, 1, None, filters])


def _settled() -> onnx.GraphProto:
    """Return the answer for a protein that the screen settles."""
    nodes = [helper.make_node("Identity", ["first_calls"], ["settled_calls"])]
    for name, shape in _NO_DETAILS.items():
        zeros = numpy_helper.from_array(np.zeros(shape, np.float32))
        nodes.append(helper.make_node("Constant", [], [f"settled_{name}"], value=zeros))
    outputs = [helper.make_tensor_value_info(node.output[0], _FLOAT, None) for node in nodes]
    return helper.make_graph(nodes, "settled", [], outputs)


def _main_graph(
    main: Network, calibration: Calibration, methylation: Methylation
) -> onnx.ModelProto:
    is_measured = np.isin(families.FAMILIES, list(methylation.families)).astype(np.float32)

    def run(
        residues: Tensor, evidence: Tensor, motifs: Tensor, windows: Tensor
    ) -> dict[str, Tensor]:
        summary, state = run_alone(main, [motifs, windows])
        evidence = tf.concat([evidence, _head(main, summary, 0, 2)], axis=0)
        calls = _calls(evidence, calibration.main)

        def details() -> list[Tensor]:
            family, domains = describe(main, summary, state)
            excess = tf.reduce_sum(domains * (is_measured - _LEAST_SHARE_IN_MEASURED_FAMILIES))
            compared = tf.cond(
                excess >= 0,
                lambda: methylation.compare(residues, tf.reduce_sum(domains, 1)),
                lambda: (tf.zeros([1]), tf.zeros([1])),
            )
            return [family, domains, *compared]

        def nothing() -> list[Tensor]:
            return [tf.zeros(shape) for shape in _NO_DETAILS.values()]

        # the margin covers the rounding of probabilities in the table
        found = tf.cond(calls[1] >= calibration.thresholds["tf"] - 0.001, details, nothing)
        return dict(zip(OUTPUTS, [_tfs_bind_dna(calls), *found], strict=True))

    motifs, windows = ([1, 1, None, len(bank.bias)] for bank in main.banks())
    model = _convert(run, residues=[1, None], evidence=[2, 2], motifs=motifs, windows=windows)
    # TensorFlow puts outputs in the order of their names
    model.graph.output.sort(key=lambda output: OUTPUTS.index(output.name))
    return model


def _quantise(model: onnx.ModelProto, main: Network, samples: Sequence[str]) -> onnx.GraphProto:
    scan = tf.function(main.scan, input_signature=[tf.TensorSpec((1, 1, None), tf.int32)])

    def feed(sequence: str) -> dict[str, np.ndarray]:
        codes = network_input(sequence)
        motifs, windows = (scores.numpy() for scores in scan(codes[None]))
        evidence = np.zeros((2, 2), np.float32)
        return {"residues": codes, "evidence": evidence, "motifs": motifs, "windows": windows}

    feeds = map(feed, samples)

    class Reader(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(feeds, None)

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "quantised.onnx")
        # 7-bit weights: processors without VNNI overflow with 8
        quantization.quantize_static(
            model,
            path,
            Reader(),
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "MaxPool", "Relu", "Transpose"],
        )
        return onnx.load(path).graph
