"""Write an ONNX graph and its card as a model file."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from tfpm_core import __version__
from tfpm_core.files import FilePath, draft
from tfpm_core.model import CARD_KEY, FORMAT_VERSION, TRAINED_ON_KEY, pack_digests

# old enough for every ONNX Runtime that the package allows
OPSET = 17
IR_VERSION = 8


def model_bytes(graph: onnx.ModelProto, card: dict[str, Any], trained_on: Sequence[str]) -> bytes:
    card = {"format_version": FORMAT_VERSION, "tfpm_core_version": __version__, **card}
    graph.ir_version = IR_VERSION
    helper.set_model_props(
        graph, {CARD_KEY: json.dumps(card), TRAINED_ON_KEY: pack_digests(trained_on)}
    )
    return bytes(graph.SerializeToString())


def amend_card(path: FilePath, **fields: object) -> None:
    """Add facts to a model file's card, such as credits and measured results."""
    graph = onnx.load(str(path), load_external_data=False)
    entry = next(entry for entry in graph.metadata_props if entry.key == CARD_KEY)
    entry.value = json.dumps(json.loads(entry.value) | fields)
    with draft(path) as written:
        written.write_bytes(graph.SerializeToString())


def store_at_half_precision(graph: onnx.GraphProto) -> None:
    """Halve the size of large weights; they are widened again when the model is loaded."""
    for branch in (one.g for node in graph.node for one in node.attribute if one.HasField("g")):
        store_at_half_precision(branch)
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and np.prod(weights.dims) > 4096:
            name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}_half"))
            widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, widen)
