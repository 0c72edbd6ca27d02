"""Pieces of ONNX graphs, which fit together by the names of their inputs and outputs."""

from collections.abc import Callable, Mapping
from typing import Any

import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import compose, helper, numpy_helper, parser

from tfpm_core.annotation.network import network_input
from tfpm_core.models.saving import IR_VERSION, OPSET


def parse_graph(nodes: str, constants: Mapping[str, NDArray[Any]], output: str) -> onnx.GraphProto:
    """Read nodes in ONNX's text syntax, which lead from `residues` to one typed `output`."""
    graph = parser.parse_graph(f"piece (int32[1, ?] residues) => ({output}) {{ {nodes} }}")
    graph.initializer.extend(numpy_helper.from_array(x, name) for name, x in constants.items())
    return graph


def chain(*pieces: onnx.GraphProto) -> onnx.GraphProto:
    """Join pieces into one graph, with no inputs of its own and the last piece's outputs."""
    joined = helper.make_graph([], pieces[-1].output[0].name, [], pieces[-1].output)
    for piece in pieces:
        prefix = f"{piece.output[0].name}/"
        # named first, or branches that use them would keep the old names
        constants = {tensor.name: prefix + tensor.name for tensor in piece.initializer}
        apart = compose.add_prefix_graph(
            piece, prefix, rename_inputs=False, rename_outputs=False, name_map=constants
        )
        joined.node.extend(apart.node)
        joined.initializer.extend(apart.initializer)
    return joined


def as_model(graph: onnx.GraphProto) -> onnx.ModelProto:
    """Make a model of a graph that reads `residues`."""
    inputs = [helper.make_tensor_value_info("residues", onnx.TensorProto.INT32, (1, None))]
    whole = helper.make_graph(graph.node, graph.name, inputs, graph.output, graph.initializer)
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(whole, opset_imports=opsets, ir_version=IR_VERSION)


def runner(graph: onnx.GraphProto) -> Callable[[str], list[NDArray[Any]]]:
    """Return a function from a sequence to the graph's outputs."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(as_model(graph).SerializeToString(), options)
    return lambda sequence: session.run(None, {"residues": network_input(sequence)})
