"""Files in test-data/stored are in format version 1, and must open in every later release."""

import json
import resource
import subprocess
from pathlib import Path

import onnx
import pytest
from conftest import QUERIES, STORED, TFPM
from onnx import helper

from tfpm_core import load_model
from tfpm_core.models.model import BUNDLED
from tfpm_core.models.saving import amend_card

ARCHIVE, MODEL = STORED / "hmms.npz", STORED / "model.onnx"


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_models_are_small_and_carry_their_results(name):
    model = load_model(name)
    card = model.card
    assert model.path.stat().st_size < 15_000_000
    assert card["name"] == name
    assert card.get("results") or card["results_of_held_out"]


@pytest.mark.parametrize(
    "content", [b"", MODEL.read_bytes()[:-900], ARCHIVE.read_bytes(), b"text"], ids=range(4)
)
def test_what_is_not_a_model(tfpm, content):
    Path("m").write_bytes(content)
    tfpm("predict", QUERIES, "--model", "m").refused("m is not a model")


def under_a_memory_cap(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    done = subprocess.run(
        [TFPM, *words, "--threads", "1"], preexec_fn=cap, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    return done.stderr


def model_with(node, initializer):
    model = onnx.load(MODEL)
    model.graph.initializer.append(initializer)
    model.graph.node.append(node)
    model.graph.output.append(helper.make_tensor_value_info("extra", onnx.TensorProto.FLOAT, None))
    Path("m.onnx").write_bytes(model.SerializeToString())


def test_a_model_cannot_read_other_files(tfpm):
    Path("private").write_bytes(bytes(8))
    tensor = onnx.TensorProto(
        name="outside",
        dims=[1, 2],
        data_type=onnx.TensorProto.FLOAT,
        data_location=onnx.TensorProto.EXTERNAL,
    )
    tensor.external_data.add(key="location", value="private")
    model_with(helper.make_node("Identity", ["outside"], ["extra"]), tensor)
    tfpm("predict", QUERIES, "--model", "m.onnx").refused("is not a model")


def test_a_model_of_format_1_opens_whole(tfpm):
    row = tfpm("predict", QUERIES, "--model", MODEL).rows[0]
    assert float(row["tf_probability"]) == pytest.approx(0.9672, abs=2e-4)
    stored = json.loads(onnx.load(MODEL).metadata_props[0].value)
    card = json.loads(tfpm("card", MODEL).out)
    assert (stored.pop("format_version"), card["format_version"]) == (1, 2)
    assert stored.pop("input").items() <= card["input"].items()
    assert stored.items() <= card.items()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3}, "has format version 3, and this release reads up to 2: upgrade"),
        ({"format_version": 2, "predictor": "oracle", "input": {"type": "sequence"}}, "upgrade"),
        ({"name": "rgdc-svm"}, "an earlier release's copy of the bundled model rgdc-svm"),
        ({"thresholds": {"tf": "high"}}, "card is damaged: Expected `float`"),
        ({"thresholds": {"dbp": 0.5}}, "card is damaged: there is no threshold for tf"),
        ({"input": {"type": "features", "columns": []}}, "card is damaged"),
        ({"input": None}, "card is damaged"),
        ({"input": {"type": "features", "columns": ["rgdc_op8_g0_G_G"]}}, "is not a model"),
    ],
)
def test_a_card_that_cannot_be_followed_is_refused(tfpm, change, cause):
    Path("m.onnx").write_bytes(MODEL.read_bytes())
    amend_card("m.onnx", **change)
    tfpm("predict", QUERIES, "--model", "m.onnx").refused(cause)


def test_a_model_that_wants_too_much_memory(tfpm):
    shape = helper.make_tensor("shape", onnx.TensorProto.INT64, [1], [10**11])
    model_with(helper.make_node("ConstantOfShape", ["shape"], ["extra"]), shape)
    assert "too large" in under_a_memory_cap("predict", QUERIES, "--model", "m.onnx")
