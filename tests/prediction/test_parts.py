import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROTEINS, QUERIES, STORED, TFPM, fasta_of

import tfpm_core
from tfpm_core.models.saving import amend_card


def test_merged_parts_equal_a_single_job(tfpm):
    odd = [("MAX", "MSD"), ("", PROTEINS["GFP"] + "*U"), ("=x", PROTEINS["GFP"]), ("bad", "MK?")]
    Path("in.fa").write_text(QUERIES.read_text() + fasta_of(odd))
    tfpm("split", "in.fa", "--size", 2, "-o", "parts").succeeded()
    tables = [f"{part}.tsv" for part in sorted(Path("parts").iterdir(), reverse=True)]
    for table in tables:
        tfpm("predict", table[:-4], "-o", table).succeeded()
    assert len(tables) == 3
    assert tfpm("merge", "in.fa", *tables).out == tfpm("predict", "in.fa").succeeded().out
    tfpm("merge", "in.fa", *tables[1:]).refused("a part is missing")
    tfpm("merge", "in.fa", *tables, tables[0]).refused("a part is repeated")


def predict_two_parts(tfpm, first_model, second_model):
    tfpm("split", QUERIES, "--size", 2, "-o", "parts").succeeded()
    for number, model in ((1, first_model), (2, second_model)):
        part = f"parts/part_0000{number}.fasta"
        tfpm("predict", part, "--model", model, "-o", f"{number}.tsv").succeeded()


@pytest.mark.parametrize("other", ["default", "stricter.onnx"])
def test_tables_of_two_models_are_refused_even_with_the_same_columns(tfpm, other):
    shutil.copy(STORED / "model.onnx", "stricter.onnx")
    amend_card("stricter.onnx", thresholds={"tf": 0.99})
    predict_two_parts(tfpm, STORED / "model.onnx", other)
    tfpm("merge", QUERIES, "1.tsv", "2.tsv").refused("must all come from one model")


def test_tables_from_pipes(tfpm):
    predict_two_parts(tfpm, "rgdc-svm", "rgdc-svm")
    script = f"'{TFPM}' merge '{QUERIES}' <(cat 2.tsv) <(cat 1.tsv)"
    merged = subprocess.check_output(["bash", "-c", script], text=True)
    assert merged == tfpm("predict", QUERIES, "--model", "rgdc-svm").succeeded().out


def test_an_id_that_only_looks_like_a_parts_gets_no_mark(tfpm):
    Path("in.fa").write_text(fasta_of([("1_0123abcd", PROTEINS["HBB"])]))
    assert tfpm("predict", "in.fa").rows[0]["note"] == ""


def test_unusable_tables_are_refused(tfpm):
    tfpm("merge", QUERIES, STORED / "predictions.tsv").refused("is not the table of a part")
    with pytest.raises(tfpm_core.TfpmError, match="must be a list of files"):
        tfpm_core.merge_predictions(QUERIES, "1.tsv", "out.tsv")
