"""Labels, feature tables and prediction tables as spreadsheets save them."""

import contextlib

import openpyxl
import pytest
from conftest import STORED
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import TfpmError
from tfpm_core.features.table import read_features
from tfpm_core.io.label_matching import labels_for
from tfpm_core.io.labels import read_labels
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
        lambda path: labels_for(["007", "a", "c"], read_labels(path)),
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


def as_workbook(text, path):
    def value(cell):
        with contextlib.suppress(ValueError):
            return cell if cell == "007" else float(cell)
        return cell or None

    workbook = openpyxl.Workbook()
    workbook.create_sheet("Unused")
    for row in ["My table", "", *text.splitlines()]:
        workbook.active.append([value(cell) for cell in row.split("\t")])
    workbook.save(path)
    return workbook


@pytest.mark.parametrize("kind", READERS)
def test_workbooks_and_unicode_text(tmp_path, kind):
    text, read = READERS[kind]
    (tmp_path / "clean").write_text(text)
    (tmp_path / "unicode").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    as_workbook(text, tmp_path / "dataset.dat")
    assert read(tmp_path / "dataset.dat") == read(tmp_path / "unicode") == read(tmp_path / "clean")


def test_an_ambiguous_or_cut_workbook_is_refused(tmp_path):
    workbook = as_workbook("a\t1", tmp_path / "a.xlsx")
    workbook["Unused"].append(["b", 0])
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(TfpmError, match=r"several sheets \(Sheet, Unused\)"):
        read_labels(tmp_path / "a.xlsx")
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "a.xlsx").read_bytes()[:900])
    with pytest.raises(TfpmError, match="nor a whole workbook"):
        read_labels(tmp_path / "cut.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "protein_id\tx\ty\na\t1\t2\nb\t3\t4\n",
        "#\tx\ty\na\t1\t2\nb\t3\t4\n",
        ",x,y\na,1,2\nb,3,4\n",
        '"x"\t"y"\n"a"\t1\t2\n"b"\t3\t4\n',
        ",x,id,y\n0,1,a,2\n1,3,b,4\n",
        "id\tx\ty\na\t1\t2\nb\t3\t4\nTotal\t4\t6\n",
    ],
)
def test_other_programs_feature_tables(tmp_path, text):
    (tmp_path / "features").write_text(text)
    table = read_features(tmp_path / "features")
    assert (table.ids, table.columns, table.values.tolist()) == (
        ["a", "b"],
        ["x", "y"],
        [[1, 2], [3, 4]],
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda line: line.rstrip("\t"),
        lambda line: "\t".join(cell or "NA" for cell in line.split("\t")),
    ],
    ids=["trimmed", "from R"],
)
def test_predictions_with_their_empty_cells_changed(tmp_path, saved):
    text, read = READERS["predictions"]
    text = text.replace("GFP", "NA")
    (tmp_path / "clean").write_text(text)
    (tmp_path / "saved").write_text("\n".join(map(saved, text.splitlines())))
    assert read(tmp_path / "saved") == read(tmp_path / "clean")
    assert read(tmp_path / "saved")[-1].id == "NA"


@pytest.mark.parametrize("last_cell", ["ok", "1.0\tyes", "bHLH", "72"])
def test_a_prediction_that_is_cut_short_is_no_trimmed_one(tmp_path, last_cell):
    text, read = READERS["predictions"]
    (tmp_path / "cut").write_text(text[: text.index(last_cell) + len(last_cell)])
    with pytest.raises(TfpmError, match=r"line 2: .* cut short"):
        read(tmp_path / "cut")


def test_a_protein_called_total_above_another_is_a_protein(tmp_path):
    (tmp_path / "features").write_text("id\tx\nTotal\t1\nb\t2\nMean\tn/a\n")
    assert read_features(tmp_path / "features").ids == ["Total", "b"]
