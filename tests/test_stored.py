"""Files in test-data/stored are in format version 1, and must open in every later release."""

import io
import resource
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import QUERIES, STORED, TFPM
from onnx import helper

from tfpm_core import load_model
from tfpm_core.learning.saving import amend_card
from tfpm_core.model import BUNDLED

ARCHIVE, MODEL = STORED / "hmms.npz", STORED / "model.onnx"


def test_model_and_archive_open(tfpm):
    assert float(
        tfpm("predict", QUERIES, "--model", MODEL).rows[0]["tf_probability"]
    ) == pytest.approx(0.9672, abs=2e-4)
    row = tfpm("features", QUERIES, "--profiles", ARCHIVE, "--method", "aac").rows[3]
    assert float(row["aac_hmm_W"]) == pytest.approx(1 / 238)
    with np.load(ARCHIVE) as arrays:
        assert sorted(arrays[name].shape[0] for name in arrays if name != "header") == [
            103,
            147,
            160,
            238,
        ]


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_models_are_small_and_carry_their_results(name):
    import tfpm_core

    card = load_model(name).card
    assert (Path(tfpm_core.__file__).parent / f"models/{name}.onnx").stat().st_size < 10_000_000
    assert card["name"] == name
    assert card.get("results") or card["results_of_held_out"]


@pytest.mark.parametrize(
    "content", [b"", MODEL.read_bytes()[:-900], ARCHIVE.read_bytes(), b"text"], ids=range(4)
)
def test_what_is_not_a_model(tfpm, content):
    Path("m").write_bytes(content)
    tfpm("predict", QUERIES, "--model", "m").refused("m is not a model")


@pytest.mark.parametrize(
    "content", [b"", ARCHIVE.read_bytes()[:-90], MODEL.read_bytes()], ids=range(3)
)
def test_what_is_not_an_archive(tfpm, content):
    Path("p").write_bytes(content)
    tfpm("features", QUERIES, "--profiles", "p").refused("p is not a profile archive")


def rewrite_archive(change):
    with (
        zipfile.ZipFile(ARCHIVE) as old,
        zipfile.ZipFile("p.npz", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))


def test_later_formats_ask_for_an_upgrade(tfpm):
    rewrite_archive(lambda _, data: data.replace(b'"format_version": 1', b'"format_version": 2'))
    tfpm("features", QUERIES, "--profiles", "p.npz").refused("upgrade tfpm-core")
    Path("m.onnx").write_bytes(MODEL.read_bytes())
    amend_card("m.onnx", format_version=2)
    tfpm("predict", QUERIES, "--model", "m.onnx").refused("upgrade tfpm-core")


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


def test_absurd_sizes(tfpm):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        claim, {"descr": "<i2", "fortran_order": False, "shape": (10**11, 20)}
    )
    rewrite_archive(
        lambda name, data: data if name == "header.npy" else claim.getvalue() + bytes(10**7)
    )
    assert "damaged" in under_a_memory_cap("features", QUERIES, "--profiles", "p.npz")
    shape = helper.make_tensor("shape", onnx.TensorProto.INT64, [1], [10**11])
    model_with(helper.make_node("ConstantOfShape", ["shape"], ["extra"]), shape)
    assert "too large" in under_a_memory_cap("predict", QUERIES, "--model", "m.onnx")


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
