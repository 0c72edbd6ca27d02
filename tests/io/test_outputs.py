"""Outputs are whole or absent, and never cost the user a file."""

import fileinput
import gzip
import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from conftest import DATA, QUERIES, STORED, TABLE, TFPM

import tfpm_core
from tfpm_core import Labelled, Recipe, TfpmError
from tfpm_core.io.outputs import draft_folder


def test_outputs_that_cannot_be_written(tfpm):
    shutil.copy(QUERIES, "in.fa")
    os.symlink("in.fa", "link")
    tfpm("predict", "in.fa", "-o", "link").refused("is also an input")
    tfpm("predict", "in.fa", "-o", "a", "--gff3", "./a").refused("is also another output")
    tfpm("predict", "in.fa", "-o", "missing/out.tsv").refused("its folder does not exist")
    tfpm("predict", "in.fa", "-o", ".").refused("it is a folder")
    tfpm("predict", "absent.fa").refused("cannot read absent.fa: No such file")
    assert Path("in.fa").read_text() == QUERIES.read_text()


def test_input_that_fails_late_gives_no_partial_result(tfpm):
    Path("in.gz").write_bytes(gzip.compress((DATA / "proteins.fasta").read_bytes() * 30, 0)[:-5000])
    Path("out.tsv").write_text("old")
    tfpm("predict", "in.gz").refused("cut short")
    tfpm("predict", "in.gz", "-o", "out.tsv", "--tf-fasta", "tf.fa").refused("cut short")
    assert (Path("out.tsv").read_text(), sorted(os.listdir())) == ("old", ["in.gz", "out.tsv"])


def test_full_device(tfpm):
    tfpm("predict", QUERIES, "-o", "/dev/full").refused("No space left")


def shell(script):
    environment = os.environ | {"TFPM": TFPM, "QUERIES": str(QUERIES)}
    return subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


FASTA = QUERIES.read_bytes()
SEQUENCE_FILES = {
    "plain": FASTA,
    "compressed": gzip.compress(FASTA),
    "with a title": b"My genome\n\n" + FASTA,
    "with a comment": b"# exported\t2026\n" + FASTA,
    "GFF with its genome": b"##gff-version 3\n" + b"c\t.\tCDS\n" * 99 + b"##FASTA\n>c\nACGT\n",
    "zip": zipped("data/protein.faa", FASTA),
    "GenBank": b"LOCUS       contig_1    20 bp\n",
    "FASTQ": b"@read\nACGT\n+\nIIII\n",
}


@pytest.mark.parametrize("kind", SEQUENCE_FILES)
def test_only_sequences_may_replace_a_sequence_file(tfpm, kind):
    Path("genome").write_bytes(SEQUENCE_FILES[kind])
    for command in (
        ("predict", QUERIES, "-o"),
        ("predict", QUERIES, "--gff3"),
        ("features", QUERIES, "-o"),
        ("report", STORED / "predictions.tsv", "-o"),
        ("audit", *TABLE, "-o"),
        ("train", *TABLE, "--task", "tf", "-o"),
    ):
        tfpm(*command, "genome").refused("is a file of sequences")
    assert Path("genome").read_bytes() == SEQUENCE_FILES[kind]


def test_a_rerun_replaces_its_own_outputs(tfpm):
    for _ in range(2):
        outputs = ("-o", "p.tsv", "--tf-fasta", "tf.fa", "--gff3", "r.gff3")
        tfpm("predict", QUERIES, *outputs).succeeded()
        tfpm("report", "p.tsv", "-o", "r.html", "--png", "s.png", "--summary", "s.tsv").succeeded()
    assert Path("tf.fa").read_text().count(">") == 1


def labelled():
    return Labelled.from_table("labelled.fasta", "labels.tsv")


OVERWRITES = {
    "queries.fasta": lambda: tfpm_core.write_predictions(
        "queries.fasta", "out.tsv", tf_fasta="queries.fasta"
    ),
    "model.onnx": lambda: tfpm_core.write_predictions("queries.fasta", "model.onnx", "model.onnx"),
    "hmms.npz": lambda: tfpm_core.extract_features(
        "queries.fasta", "hmms.npz", profiles="hmms.npz"
    ),
    "predictions.tsv": lambda: tfpm_core.report("predictions.tsv", "a", summary="predictions.tsv"),
    "features.tsv": lambda: tfpm_core.select_features(
        "features.tsv", "features.tsv", labels="labels.tsv"
    ),
    "labels.tsv": lambda: tfpm_core.train(labelled(), "labels.tsv", task="tf", recipe=Recipe()),
    "labelled.fasta": lambda: tfpm_core.evaluate(labelled(), plot="labelled.fasta"),
    "./labels.tsv": lambda: tfpm_core.audit(labelled(), output="./labels.tsv"),
    "./predictions.tsv": lambda: tfpm_core.merge_predictions(
        "queries.fasta", ["predictions.tsv"], "./predictions.tsv"
    ),
}


@pytest.mark.parametrize("name", OVERWRITES)
def test_no_python_function_overwrites_its_input(tfpm, name):
    for path in [*DATA.glob("*.*"), *STORED.glob("*.*")]:
        shutil.copy(path, ".")
    before = Path(name).read_bytes()
    with pytest.raises(TfpmError, match="is also an input"):
        OVERWRITES[name]()
    assert Path(name).read_bytes() == before


def test_an_input_is_protected_when_it_is_open_or_redirected(tfpm):
    shutil.copy(QUERIES, "in.fa")
    with open("in.fa") as handle, pytest.raises(TfpmError, match="is also an input"):
        tfpm_core.write_predictions(handle, "out.tsv", dbp_fasta="in.fa")
    with fileinput.input("in.fa") as lines, pytest.raises(TfpmError, match="is also an input"):
        tfpm_core.write_predictions(lines, "out.tsv", tf_fasta="in.fa")
    assert "also an input" in shell('"$TFPM" predict - --tf-fasta in.fa < in.fa').stderr
    assert "also an input" in shell('"$TFPM" predict in.fa >> in.fa').stderr
    assert Path("in.fa").read_bytes() == FASTA


@pytest.mark.parametrize(
    ("redirected", "first_line"),
    [
        ("-o /dev/fd/1 >>log", "id\tlength"),
        ("-o /proc/self/fd/5 5>>log", "id\tlength"),
        ("-o link >>log", "id\tlength"),
        ("--gff3 /dev/stderr 2>>log", "##gff-version"),
        ("--gff3 /dev/stderr >>log 2>&1", "id\tlength"),
    ],
)
def test_a_log_that_the_shell_opened_is_appended_to(tfpm, redirected, first_line):
    Path("log").write_text("earlier\n")
    os.symlink("/dev/stdout", "link")
    assert shell(f'"$TFPM" predict "$QUERIES" -q {redirected}').returncode == 0
    assert Path("log").read_text().startswith(f"earlier\n{first_line}")


def test_an_output_folder_that_exists_is_filled_and_not_replaced(tfpm):
    Path("lost+found").mkdir()
    before = os.stat(".")
    tfpm("split", QUERIES, "--size", 2, "-o", ".").succeeded()
    assert os.path.samestat(before, os.stat(os.getcwd()))
    assert sorted(os.listdir()) == ["lost+found", "part_00001.fasta", "part_00002.fasta"]
    tfpm("split", QUERIES, "-o", ".").refused("is not an empty folder")


@pytest.mark.parametrize(
    ("name", "start"),
    [("s.svg", b"<?xml"), ("s.PDF", b"%PDF"), ("s.jpg", b"\xff\xd8"), ("s.dat", b"\x89PNG")],
)
def test_an_image_has_the_format_of_its_name(tfpm, name, start):
    tfpm("report", STORED / "predictions.tsv", "--png", name).succeeded()
    assert Path(name).read_bytes().startswith(start)


def test_an_image_format_that_is_not_written_is_refused(tfpm):
    tfpm("report", STORED / "predictions.tsv", "--png", "s.gif").refused("end an image's name in")
    tfpm("evaluate", *TABLE, "--plot", "s.bmp").refused("end an image's name in")


def test_a_reader_that_leaves_early_costs_no_file(tfpm):
    shell('"$TFPM" predict "$QUERIES" -o out.tsv --tf-fasta - --gff3 r.gff3 | true')
    assert sorted(os.listdir()) == ["out.tsv", "r.gff3"]


def test_one_output_that_fails_keeps_all_the_old_ones(tfpm):
    Path("plot.png").write_text("old")
    tfpm("evaluate", *TABLE, "--plot", "plot.png", "-o", "/dev/full").refused("No space left")
    outputs = ("--summary", "plot.png", "-o", "/dev/full")
    tfpm("report", STORED / "predictions.tsv", *outputs).refused("No space left")
    assert Path("plot.png").read_text() == "old"


def test_a_file_that_is_saved_in_a_folder_during_the_job_stays(tmp_path):
    (tmp_path / "old").touch()
    with draft_folder(tmp_path) as folder:
        (folder / "new").touch()
        (tmp_path / "notes").touch()
    assert sorted(os.listdir(tmp_path)) == ["new", "notes"]
