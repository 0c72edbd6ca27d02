import random

import pandas
import pytest
from conftest import DATA, PROTEINS

from tfpm_core import predict

FAMILIES = {
    "TP53": "p53",
    "MYC": "bHLH",
    "JUN": "bZIP",
    "POU5F1": "Homeodomain,POU",
    "SOX2": "Sox",
    "CTCF": "C2H2 ZF",
    "HOXB13": "Homeodomain",
    "ESR1": "Nuclear receptor",
    "GAL4": "Zinc cluster",
    "AGAMOUS": "MADS box",
    "WRKY1": "WRKY",
    "LacI": "LacI",
    "TetR": "TetR",
    "OxyR": "LysR",
}
NAMES = list(PROTEINS)
# The binders end with HNRNPA1, which binds the telomeres' single strand. U1A binds only RNA.
TFS, BINDERS = NAMES[: NAMES.index("histone_H4")], NAMES[: NAMES.index("U1A")]


@pytest.fixture(scope="module")
def rows():
    return {row.id: row for row in predict(DATA / "proteins.fasta")}


def test_textbook_calls(rows):
    assert [name for name, row in rows.items() if row.tf_call == "yes"] == TFS
    assert [name for name, row in rows.items() if row.dbp_call == "yes"] == BINDERS
    assert {name: rows[name].family for name in FAMILIES} == FAMILIES
    assert all(row.dbp_probability >= row.tf_probability for row in rows.values())
    assert set(rows["HBB"][7:]) == {None}


@pytest.mark.parametrize(
    ("name", "motif"), [("HOXB13", "WFQNRR"), ("MAX", "ERKRR"), ("LacI", "YQTVSR")]
)
def test_region_holds_the_residues_that_touch_dna(rows, name, motif):
    region = PROTEINS[name][rows[name].region_start - 1 : rows[name].region_end]
    assert motif in region
    assert len(region) < 100


def test_methylation(rows):
    assert rows["HOXB13"][11:15] == ("methylated", None, "HOXB13", "methylated")
    assert rows["MAX"].methyl_call == "unmethylated"
    assert rows["HOXB13"].methyl_probability > 0.8 > 0.2 > rows["MAX"].methyl_probability
    for name in ("LacI", "TetR", "CRP", "lambda_cI", "GAL4", "WRKY1"):
        assert (rows[name].methyl_call, rows[name].methyl_probability) == ("unknown", None)


def test_result_depends_on_no_other_record_order_or_threads(rows):
    shuffled = random.Random(0).sample(list(PROTEINS.items()), len(PROTEINS))
    assert {row.id: row for row in predict(shuffled, threads=3)} == rows
    assert predict({"SOX2": PROTEINS["SOX2"]}, threads=1) == [rows["SOX2"]]


def test_a_domain_at_the_end_of_a_giant_is_found():
    sequence = PROTEINS["LacZ"] * 36 + PROTEINS["HOXB13"]
    (row,) = predict(sequence)
    assert (row.length, row.family) == (len(sequence), "Homeodomain")
    assert row.region_start > 36_000


def test_shuffled_tfs_are_not_called():
    draw = random.Random(0)
    shuffled = ["".join(draw.sample(PROTEINS[name], len(PROTEINS[name]))) for name in TFS * 40]
    assert sum(row.tf_call == "yes" for row in predict(shuffled)) <= len(shuffled) / 500


def test_repeats_are_not_called_binders():
    repeats = ["P" * 300, "D" * 2000, "RS" * 300, "YSPTSPS" * 52, "GPP" * 300]
    assert [row.dbp_call for row in predict(repeats)] == ["no"] * 5


def test_rows_make_a_data_frame(rows):
    frame = pandas.DataFrame(list(rows.values())).set_index("id")
    assert frame.loc["GAL4", "family"] == "Zinc cluster"
    assert frame["tf_probability"].dtype == float
