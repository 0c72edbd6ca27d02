import gzip
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from conftest import DATA, PROTEINS, QUERIES, TFPM, fasta_of, rows_of

import tfpm_core
from tfpm_core import predict
from tfpm_core.default_model import find_family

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
# the binders end with HNRNPA1, which binds the telomeres' single strand; U1A binds only RNA
TFS, BINDERS = NAMES[: NAMES.index("histone_H4")], NAMES[: NAMES.index("U1A")]


@pytest.fixture(scope="module")
def rows():
    return {row.id: row for row in predict(DATA / "proteins.fasta")}


def test_textbook_calls(rows):
    assert [name for name, row in rows.items() if row.tf_call == "yes"] == TFS
    assert [name for name, row in rows.items() if row.dbp_call == "yes"] == BINDERS
    assert {name: rows[name].family for name in FAMILIES} == FAMILIES
    assert all(row.dbp_probability >= row.tf_probability for row in rows.values())
    assert rows["HBB"][7:] == (None,) * 8


@pytest.mark.parametrize(
    ("name", "motif"), [("HOXB13", "WFQNRR"), ("MAX", "ERKRR"), ("LacI", "YQTVSR")]
)
def test_region_holds_the_residues_that_touch_dna(rows, name, motif):
    region = PROTEINS[name][rows[name].region_start - 1 : rows[name].region_end]
    assert motif in region
    assert len(region) < 100


def test_methylation(rows):
    assert rows["HOXB13"][-4:] == ("methylated", None, "HOXB13", "methylated")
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
    version, line = Path("regions.gff3").read_text().splitlines()
    assert version == "##gff-version 3"
    cells = line.split("\t")
    assert [cells[0], *cells[3:5]] == ["MAX%3B1", row["region_start"], row["region_end"]]


def test_compressed_standard_input():
    data = gzip.compress(QUERIES.read_bytes())
    done = subprocess.run([TFPM, "predict", "-"], input=data, capture_output=True, check=True)
    assert [row["tf_call"] for row in rows_of(done.stdout.decode())] == ["yes", "no", "no", "no"]


def test_quiet_when_piped_into_head(tmp_path):
    (tmp_path / "many.fa").write_text(fasta_of((n, PROTEINS["insulin"]) for n in range(4000)))
    script = f"set -o pipefail; '{TFPM}' predict many.fa | head -1"
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout[:9]) == (0, "", "id\tlength")


def test_version_and_help():
    assert (
        subprocess.check_output([TFPM, "--version"], text=True) == f"tfpm {tfpm_core.__version__}\n"
    )
    for command in ("predict", "profile", "train", "evaluate", "database", "select", "merge"):
        assert f"example:\n  tfpm {command} " in subprocess.check_output(
            [TFPM, command, "-h"], text=True
        )


def test_the_main_job_imports_no_heavy_library():
    code = f"import sys, tfpm_core; tfpm_core.predict({str(QUERIES)!r}); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"sklearn", "scipy", "tensorflow", "matplotlib", "xgboost", "onnx"}


def test_every_public_name_exists():
    assert all(callable(getattr(tfpm_core, name)) for name in tfpm_core.__all__)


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


def test_a_clear_domain_beats_a_family_that_no_region_supports():
    families, by_name = ["AP2", "AP-2", "unknown"], np.array([0.8, 0.2, 0])
    assert find_family(families, by_name, np.array([[0, 0.95, 0]]), 0.5)[0] == "AP-2"
    assert find_family(families, by_name, np.array([[0.3, 0, 0], [0, 0.95, 0]]), 0.5)[0] == "AP2"
    assert find_family(families, by_name, np.array([[0, 0.6, 0]]), 0.9)[0] == "unknown"


def test_a_newcomers_slips_are_named(tfpm):
    done = subprocess.run([TFPM, "predict", QUERIES, "out.tsv"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.split()[1:3]) == (2, ["tfpm", "predict"])
    assert "needs -o" in done.stderr
    assert "tab-separated" in tfpm("predict", QUERIES, "-o", "out.xlsx").succeeded().err
