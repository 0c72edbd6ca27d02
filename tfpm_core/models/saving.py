"""Write an ONNX graph and its card as a model file."""

import json
from collections.abc import Iterable

import msgspec
import numpy as np
import onnx
from onnx import helper, numpy_helper

from tfpm_core.arguments import FilePath
from tfpm_core.io.outputs import draft
from tfpm_core.models.card import Card
from tfpm_core.models.model import CARD_KEY, TRAINED_ON_KEY, pack_digests
from tfpm_core.models.references import REFERENCES_KEY, References

# Every ONNX Runtime that the package allows can run these.
OPSET = 17
IR_VERSION = 8

# Smaller arrays, such as biases and scales, keep their precision: they take no room.
_FEWEST_WEIGHTS_HALVED = 4097


def model_bytes(
    graph: onnx.ModelProto,
    card: Card,
    trained_on: Iterable[str],
    references: References | None = None,
) -> bytes:
    """Return the content of a model file. `trained_on` are the training sequences."""
    graph.ir_version = IR_VERSION
    metadata = {
        CARD_KEY: msgspec.json.encode(card).decode(),
        TRAINED_ON_KEY: pack_digests(trained_on),
    }
    if references:
        metadata[REFERENCES_KEY] = references.as_text()
    helper.set_model_props(graph, metadata)
    return bytes(graph.SerializeToString())


def amend_card(path: FilePath, **fields: object) -> None:
    """Add facts to a model file's card, such as credits and measured results."""
    graph = onnx.load(str(path), load_external_data=False)
    entry = next(entry for entry in graph.metadata_props if entry.key == CARD_KEY)
    entry.value = json.dumps(json.loads(entry.value) | msgspec.to_builtins(fields))
    with draft(path) as written:
        written.write_bytes(graph.SerializeToString())


def store_at_half_precision(graph: onnx.GraphProto) -> None:
    """Halve the size of large weights. They are widened again when the model is loaded."""
    for node in graph.node:
        for attribute in node.attribute:
            is_branch = attribute.HasField("g")
            if is_branch:
                store_at_half_precision(attribute.g)

    for weights in graph.initializer:
        is_large = np.prod(weights.dims) >= _FEWEST_WEIGHTS_HALVED
        if weights.data_type == onnx.TensorProto.FLOAT and is_large:
            name = weights.name
            half = numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}_half"))
            widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, widen)
