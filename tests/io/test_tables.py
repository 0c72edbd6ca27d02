"""Labels, feature tables and prediction tables as spreadsheets save them."""

import contextlib

import pytest
from conftest import STORED
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import TfpmError
from tfpm_core.features.table import read_features
from tfpm_core.io.labels import labels_for
from tfpm_core.io.predictions import read_predictions


def quoted(text, separator):
    return "".join(
        separator.join(f'"{c}"' for c in row.split("\t")) + "\n" for row in text.splitlines()
    )


SAVED = {
    "CRLF with a byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "commas, quoted": lambda text: quoted(text, ","),
    "semicolons and decimal commas": lambda text: text.replace("\t", ";").replace(".", ","),
    "title and empty rows": lambda text: "My table\n\n" + text.replace("\n", "\n\t\t\n"),
    "empty columns": lambda text: "".join(f"\t{row}\t\t\n" for row in text.splitlines()),
    "padded cells": lambda text: text.replace("\t", " \t "),
    "capital header": lambda text: text.split("\n")[0].upper() + text[text.index("\n") :],
    "joined tables": lambda text: text + text.splitlines()[0],
}
READERS = {
    "labels": (
        "id\tlabel\na\t1\n007\t0\nc\tNA\n",
        lambda path: labels_for(["007", "a", "c"], path),
    ),
    "features": (
        (STORED / "features.tsv").read_text(),
        lambda path: [*read_features(path).columns, *read_features(path).values.tolist()],
    ),
    "predictions": (
        (STORED / "predictions.tsv").read_text(),
        lambda path: list(read_predictions(path).rows),
    ),
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("way", SAVED)
def test_saving_does_not_matter(tmp_path, kind, way):
    text, read = READERS[kind]
    (tmp_path / "clean").write_text(text)
    (tmp_path / "saved").write_bytes(SAVED[way](text).encode())
    assert read(tmp_path / "saved") == read(tmp_path / "clean")


@pytest.mark.parametrize(
    "text",
    [
        "a\t1\nb\t0",
        "a YES\nb No",
        "Protein,Is TF?\na,TRUE\nb,FALSE",
        "label;note;id\n1,0;x;a\n0,0;y;b",
        ">a long name\tpos\nb\t-1",
    ],
)
def test_label_spellings(tmp_path, text):
    (tmp_path / "labels").write_text(text)
    assert labels_for(["a", "b"], tmp_path / "labels") == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\t1", "missing from the table .*: b"),
        ("a\t1\nb\t0\na\t1", "repeated in the table: a"),
        ("a\t1\nb\t0\nz\t1", "not among the proteins: z"),
        ("a\t0\nb\t-1", "has both 0 and -1"),
        ("a\t1\nb\t2", "line 2: '2' is not a label"),
        ("a\t1\nb\t", "line 2: b has no label"),
        ("id\ttf\tdbp\na\t1\t1\nb\t0\t1", "not a table of labels"),
    ],
)
def test_label_problems_are_named(tmp_path, text, cause):
    (tmp_path / "labels").write_text(text)
    with pytest.raises(TfpmError, match=cause):
        labels_for(["a", "b"], tmp_path / "labels")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id\tx\ty\na\t1\t2\nb\t1", "line 3: 2 cells under a header of 3"),
        ("id\tx\ty\na\t1\tNaN\n", "line 2, column y: 'NaN' is not a number"),
        ("id\tx\ty\na\t1\t\n", "line 2, column y"),
        ("id\tx\ty\na\t1\t1,234\n", "ambiguous"),
        ("id\tx\tx\na\t1\t2\n", "repeats columns: x"),
        ("a\t1\t2\n", "no header"),
    ],
)
def test_feature_table_problems_are_named(tmp_path, text, cause):
    (tmp_path / "features").write_text(text)
    with pytest.raises(TfpmError, match=cause):
        read_features(tmp_path / "features")


@given(
    st.sampled_from(list(READERS)),
    st.floats(0, 1),
    st.integers(0, 40),
    st.text('\t\n,;"#> 1.e-id', max_size=9),
)
def test_damage_is_read_or_refused_but_never_a_crash(
    tmp_path_factory, kind, place, removed, inserted
):
    text, read = READERS[kind]
    path, at = tmp_path_factory.getbasetemp() / "damaged", int(place * len(text))
    path.write_text(text[:at] + inserted + text[at + removed :])
    with contextlib.suppress(TfpmError):
        assert isinstance(read(path), list)
