import gzip
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from conftest import PROTEINS, QUERIES, STORED, fasta_of

from tfpm_core import TfpmError, load_model, predict
from tfpm_core.annotation import predictor
from tfpm_core.records.domains import parse_domains


def test_ids_come_back_exactly_unless_a_spreadsheet_would_run_them(tfpm):
    ids = ['"quoted', "NA", "0001", "a/b(+)", "=SUM(A1)", "-x", "@y"]
    Path("in.fa").write_text(fasta_of((name, PROTEINS["HBB"]) for name in ids))
    table = tfpm("predict", "in.fa").rows
    assert [row["id"] for row in table] == [*ids[:4], "'=SUM(A1)", "'-x", "'@y"]
    assert [row["status"] for row in table] == ["ok"] * 4 + ["warning"] * 3
    tfpm("predict", "alltranscriptionfactors").refused("No such file")


def test_extra_outputs(tfpm):
    Path("in.fa").write_text(QUERIES.read_text().replace(">MAX", ">MAX;1"))
    outputs = ("--tf-fasta", "tf.fa", "--dbp-fasta", "dbp.fa.gz", "--gff3", "regions.gff3")
    outcome = tfpm("predict", "in.fa", *outputs)
    row = outcome.rows[0]
    assert "proteins: 4, DNA binders: 2, TFs: 1" in outcome.err
    assert [one.id for one in predict("tf.fa")] == ["MAX;1"]
    assert gzip.decompress(Path("dbp.fa.gz").read_bytes()).count(b">") == 2
    version, sequence_region, line = Path("regions.gff3").read_text().splitlines()
    assert (version, sequence_region) == ("##gff-version 3", "##sequence-region MAX%3B1 1 160")
    cells = line.split("\t")
    assert [cells[0], *cells[3:5]] == ["MAX%3B1", row["region_start"], row["region_end"]]


def test_gff3_has_a_line_for_each_domain(tfpm):
    Path("in.fa").write_text(fasta_of((name, PROTEINS[name]) for name in ("KLF4", "HBB", "POU5F1")))
    rows = tfpm("predict", "in.fa", "--gff3", "out.gff3").rows
    lines = [
        line.split("\t") for line in Path("out.gff3").read_text().splitlines() if line[0] != "#"
    ]
    written = [
        (
            cells[0],
            re.search("Name=([^;]+)", cells[8])[1],
            int(cells[3]),
            int(cells[4]),
            float(cells[5]),
        )
        for cells in lines
    ]
    assert written == [(row["id"], *one) for row in rows for one in parse_domains(row["domains"])]
    assert [name for _, name, *_ in written] == ["C2H2"] * 3 + ["POU", "Homeobox"]


def test_the_main_job_imports_no_heavy_library():
    code = f"import sys, tfpm_core; tfpm_core.predict({str(QUERIES)!r}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"sklearn", "scipy", "tensorflow", "matplotlib", "xgboost", "onnx"}


def test_joined_gff3_files_are_valid(tfpm):
    Path("a.fa").write_text(fasta_of([("a;1", PROTEINS["MAX"]), ("a;1", PROTEINS["JUN"])]))
    Path("b.fa").write_text(fasta_of([("sp|b~2|", PROTEINS["LacI"])]))
    for name in "ab":
        tfpm("predict", f"{name}.fa", "--gff3", f"{name}.gff3").succeeded()
    _version, second = Path("b.gff3").read_text().split("\n", 1)
    Path("joined.gff3").write_text(Path("a.gff3").read_text() + second)
    done = subprocess.run(["gt", "gff3validator", "joined.gff3"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("input is valid GFF3\n", "")
    assert Path("joined.gff3").read_text().count("##sequence-region") == 3


def test_a_model_is_refused_an_output_that_it_cannot_fill(tfpm):
    with_model = ("predict", QUERIES, "--model", STORED / "model.onnx")
    tfpm(*with_model, "--dbp-fasta", "out").refused("cannot fill --dbp-fasta")
    tfpm(*with_model, "--gff3", "out").refused("cannot fill --gff3")
    called = [
        row["id"] for row in tfpm(*with_model, "--tf-fasta", "out").rows if "yes" in row.values()
    ]
    assert [row.id for row in predict("out")] == called


def test_a_model_can_be_sent_to_another_process():
    model = load_model(STORED / "model.onnx")
    assert predict(QUERIES, pickle.loads(pickle.dumps(model))) == predict(QUERIES, model)


def test_a_slip_in_our_code_is_not_blamed_on_the_model(monkeypatch):
    monkeypatch.delattr(predictor, "run_network")
    with pytest.raises(NameError):
        predict(QUERIES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"threads": 1.5}, "threads must be a whole number"),
        ({"threads": 0}, "threads must be 1 or more"),
        ({"model": None}, "the model must be the name of a file"),
        ({"features": "f.tsv"}, "reads only sequences"),
        ({"model": "rgdc-svm", "features": pandas.DataFrame({"id": []})}, "not a DataFrame"),
        ({"model": "hmmpred", "profiles": [1]}, "not a list"),
    ],
)
def test_wrong_arguments_are_named(arguments, cause):
    with pytest.raises(TfpmError, match=cause):
        predict(QUERIES, **arguments)
