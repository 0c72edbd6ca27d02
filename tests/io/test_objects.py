"""What `predict` and the other stages accept from Python."""

import fileinput
import io
from pathlib import Path

import numpy as np
import pandas
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from conftest import PROTEINS, QUERIES

from tfpm_core import Labelled, TfpmError
from tfpm_core.io.sources import read_proteins

MAX, HBB = PROTEINS["MAX"], PROTEINS["HBB"]
TEXT = QUERIES.read_text()

SOURCES = {
    "name": lambda: str(QUERIES),
    "path": lambda: QUERIES,
    "text": lambda: TEXT,
    "text with a byte-order mark": lambda: "\ufeff" + TEXT,
    "open file": lambda: io.StringIO(TEXT),
    "binary file": lambda: io.BytesIO(TEXT.encode()),
    "list of lines": lambda: TEXT.splitlines(),
    "generator of lines": lambda: (line for line in ["# mine\n", "\n", *TEXT.splitlines(True)]),
    "fileinput": lambda: fileinput.FileInput([QUERIES]),  # noqa: SIM115
    "dict": lambda: {"MAX": Seq(MAX), "HBB": HBB},
    "pairs": lambda: [("MAX", MAX), ["HBB", HBB]],
    "records": lambda: list(SeqIO.parse(QUERIES, "fasta")),
    "records by id": lambda: SeqIO.to_dict(SeqIO.parse(QUERIES, "fasta")),
    "proteins": lambda: list(read_proteins(QUERIES)),
    "Series": lambda: pandas.Series({"MAX": MAX, "HBB": HBB}),
    "DataFrame": lambda: pandas.DataFrame({"Sequence": [MAX, HBB], "id": ["MAX", "HBB"]}),
    "indexed DataFrame": lambda: pandas.DataFrame({"sequence": [MAX, HBB]}, ["MAX", "HBB"]),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_sources_with_ids(kind):
    first, second, *_ = read_proteins(SOURCES[kind]())
    assert (first.id, first.sequence, first.status) == ("MAX", MAX, "ok")
    assert (second.id, second.sequence, second.status) == ("HBB", HBB, "ok")


@pytest.mark.parametrize(
    "source", [MAX[:15], Seq(MAX[:15]), [MAX[:15]], np.array([MAX[:15]]), pandas.Series([MAX[:15]])]
)
def test_a_short_sequence_with_no_id(source):
    (protein,) = read_proteins(source)
    assert (protein.id, protein.sequence, protein.status) == ("record_1", MAX[:15], "ok")


@pytest.mark.parametrize("missing", [None, pandas.NA, float("nan"), ""])
def test_a_missing_sequence_keeps_its_row(missing):
    proteins = list(read_proteins({"MAX": MAX, "lost": missing}))
    assert [one.notes for one in proteins] == [(), ("empty: no sequence",)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (["yeast.fasta", "ecoli.fasta"], "yeast.fasta names a file"),
        ([MAX, "genomes/bin1"], "genomes/bin1 names a file"),
        ([QUERIES], "names a file"),
        ({"yeast": "yeastproteins.faa.gz"}, "names a file"),
        (["extensionless"], "extensionless names a file"),
        ("candidates", "cannot read candidates"),
        ("alltranscriptionfactors", "cannot read"),
        (iter(["My proteins", ">MAX", MAX]), "mixes sequences with FASTA text"),
        ([1, 2], "holds a int"),
        (42, "not a int"),
        (None, "not a NoneType"),
        (TEXT.encode(), "not a bytes"),
        (pandas.DataFrame({"id": ["MAX"], "protein": [MAX]}), "needs a column `sequence`"),
    ],
    ids=range(13),
)
def test_what_is_no_protein_is_refused(tfpm, source, cause):
    Path("extensionless").write_text(TEXT)
    with pytest.raises(TfpmError, match=cause):
        list(read_proteins(source))


def test_a_callers_file_stays_open():
    handle = io.BytesIO(TEXT.encode())
    assert len(list(read_proteins(handle))) == 4
    assert not handle.closed


@pytest.mark.parametrize(
    "labels",
    [
        {"GFP": "no", "histone_H4": None, "HBB": 0, "MAX": True},
        pandas.Series({"MAX": 1, "HBB": 0, "histone_H4": np.nan, "GFP": 0}),
        pandas.DataFrame(
            {"id": ["MAX", "HBB", "histone_H4", "GFP"], "label": [1, 0, pandas.NA, 0]}
        ),
        np.array([1, 0, np.nan, 0]),
        ["yes", "0", "NA", np.False_],
    ],
    ids=["dict", "Series", "DataFrame", "array", "list"],
)
def test_labels_by_id_or_in_order(labels):
    labelled = Labelled(QUERIES, labels)
    assert [protein.id for protein in labelled.proteins] == ["MAX", "HBB", "GFP"]
    assert labelled.labels == [True, False, False]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([1, 0], "4 proteins, but 2 labels"),
        ([1, 0, 2, 0], "histone_H4: '2' is not a label"),
        ([1, 0, -1, 0], "has both -1 and 0"),
        (1, "not a int"),
    ],
)
def test_unusable_labels_are_refused(labels, cause):
    with pytest.raises(TfpmError, match=cause):
        Labelled(QUERIES, labels)


def test_a_series_keeps_ids_that_are_numbers_and_its_name():
    labels = pandas.DataFrame({"id": [1, 2], "not_tf": [1, 0]}).set_index("id")["not_tf"]
    labelled = Labelled({"2": MAX, "1": HBB}, labels)
    assert (labelled.labels, labelled.heading) == ([False, True], "not_tf")
    assert Labelled([MAX, HBB], ["methylated", "unmethylated"]).heading == "methyl"
