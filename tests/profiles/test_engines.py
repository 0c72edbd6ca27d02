import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, PROTEINS, QUERIES, STORED, fasta_of
from outside_programs import BLAST_FOLDER, HHSUITE_FOLDER, MAX, SEARCH, by_hand, profiles_in

from tfpm_core import build_profiles
from tfpm_core.external import mmseqs
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.formats import parse_profile


@pytest.mark.parametrize("source", ["prepared", "prefix", "fasta"])
def test_pssm_is_psiblasts_own(tfpm, own, source):
    database = {"prepared": "my db", "prefix": own / "db", "fasta": DATA / "database.fasta"}[source]
    if source == "prepared":
        tfpm("database", DATA / "database.fasta", "-o", database).succeeded()
    outcome = tfpm("profile", QUERIES, "--database", database, "-o", "p.npz", "--export", "out")
    assert Path("out/1.pssm").read_text() == (own / "q.pssm").read_text()
    assert "GFP (no homolog found" in outcome.err
    found = profiles_in("p.npz")
    assert np.array_equal(found["MAX"].values, parse_profile((own / "q.pssm").read_text()).values)
    assert found["GFP"].values.shape == (238, 20)
    with ProfileArchive("p.npz") as archive:
        assert archive.header.database.sequences == 34
        assert archive.header.settings.rounds == 3
    assert not list(Path().glob("*.resume"))


def test_hmm_is_hhblits_own(tfpm, own):
    tfpm("database", DATA / "database.fasta", "--engine", "hhblits", "-o", "my db").succeeded()
    Path("in.fa").write_text(fasta_of([("MAX", MAX), ("odd", "UXOBZJ" + PROTEINS["insulin"])]))
    outcome = tfpm(
        "profile", "in.fa", "--engine", "hhblits", "--database", "my db/hhsuite", "-o", "p.npz"
    )
    found = profiles_in("p.npz", "in.fa")
    assert np.array_equal(found["MAX"].values, parse_profile((own / "q.hhm").read_text()).values)
    assert np.allclose(found["odd"].probabilities().sum(axis=1), 1, atol=0.01)
    assert "no homolog found" in outcome.err


def test_repeats_and_rare_residues_get_profiles(tmp_path):
    records = {"repeat": "Q" * 40, "rare": MAX[:9] + "XUBZOJ" + MAX[15:], "tiny": "MSD"}
    done = build_profiles(records, tmp_path / "p.npz", database=BLAST_FOLDER)
    assert [record.status for record in done] == ["warning", "warning", "skipped"]
    assert len(profiles_in(tmp_path / "p.npz", records)["rare"].values) == 160


def test_models_refuse_the_other_kind(tfpm):
    tfpm("predict", QUERIES, "--model", "pssm-cnn", "--profiles", STORED / "hmms.npz").refused(
        "holds HMM profiles"
    )
    pssms = ("--profiles", STORED / "labelled_pssms.npz")
    tfpm("predict", DATA / "labelled.fasta", "--model", "hmmpred", *pssms).refused(
        "holds PSI-BLAST PSSMs"
    )
    tfpm("predict", QUERIES, "--model", "hmmpred").refused("tfpm profile --engine hhblits")


@pytest.mark.parametrize(
    ("model", "engine", "task"), [("pssm-cnn", "psiblast", "tf"), ("hmmpred", "hhblits", "dbp")]
)
def test_bundled_profile_models(tfpm, model, engine, task):
    database = BLAST_FOLDER if engine == "psiblast" else HHSUITE_FOLDER
    tfpm("profile", QUERIES, "--engine", engine, "--database", database, "-o", "p.npz").succeeded()
    rows = tfpm("predict", QUERIES, "--model", model, "--profiles", "p.npz").rows
    assert list(rows[0]) == [
        "id",
        "length",
        "status",
        f"{task}_probability",
        f"{task}_call",
        "note",
    ]
    # A toy database gives weak profiles, but MAX must still stand well above haemoglobin.
    binder, other = (float(row[f"{task}_probability"]) for row in rows[:2])
    assert binder > other + 0.2
    assert [row["status"] for row in rows] == ["warning"] * 4


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("engine", "file"), [("psiblast", "q.pssm"), ("hhblits", "q.hhm")])
def test_fast_route_agrees(tfpm, own, monkeypatch, engine, file, indexed):
    if indexed:
        monkeypatch.setattr(mmseqs, "MOST_RESIDUES_WITHOUT_AN_INDEX", 0)
    options = ("--engine", engine, "--fast", "--threads", 2, "--memory", 1000)
    outcome = tfpm("profile", QUERIES, *options, "--database", own / "db", "-o", "p.npz")
    plain = parse_profile((own / file).read_text()).probabilities()
    fast = profiles_in("p.npz")["MAX"].probabilities()
    assert np.corrcoef(plain.ravel(), fast.ravel())[0, 1] > 0.9
    assert "1 with a warning: GFP" in outcome.err


def test_fast_pssms_index_the_database_once(tfpm, launcher, monkeypatch):
    monkeypatch.setattr(mmseqs, "MOST_RESIDUES_WITHOUT_AN_INDEX", 0)
    launcher.install("mmseqs")
    tfpm(*SEARCH, "--fast", "--memory", 1000).succeeded()
    assert len(launcher.calls("prefilter") + launcher.calls("search")) == 1


@pytest.mark.parametrize("rounds", [1, 2])
def test_fast_hmms_are_those_of_mmseqs_search(tfpm, monkeypatch, rounds):
    """The bundled hmmpred learned from the alignments of `mmseqs search`."""
    monkeypatch.setattr(mmseqs, "MOST_RESIDUES_WITHOUT_AN_INDEX", 0)
    Path("q.fa").write_text(fasta_of([("MYC", PROTEINS["MYC"])]))
    shutil.copytree(BLAST_FOLDER, "db")
    by_hand(
        "mmseqs createdb q.fa q && "
        f"mmseqs search q db/mmseqs hits tmp --num-iterations {rounds} -a -k 5 --threads 1 && "
        "mmseqs result2msa q db/mmseqs hits msa --msa-format-mode 5 --threads 1 && "
        "tr -d '\\000' < msa > q.a3m && hhmake -i q.a3m -o q.hhm -diff 1000"
    )
    assert Path("q.a3m").read_text().count(">") > 2
    options = {"engine": "hhblits", "fast": True, "rounds": rounds, "memory": 1000}
    build_profiles("q.fa", "p.npz", database="db", **options)
    expected = parse_profile(Path("q.hhm").read_text())
    assert np.array_equal(profiles_in("p.npz", "q.fa")["MYC"].values, expected.values)


@pytest.mark.parametrize("engine", ["psiblast", "hhblits"])
def test_fast_search_of_odd_proteins(tmp_path, engine):
    records = {"repeat": "Q" * 40, "rare": MAX[:9] + "XUBZOJ" + MAX[15:], "short": "MSWYHPWCCW"}
    done = build_profiles(
        records, tmp_path / "p.npz", database=BLAST_FOLDER, engine=engine, fast=True
    )
    assert not any(record.skipped for record in done)
    lengths = [len(profile.values) for profile in profiles_in(tmp_path / "p.npz", records).values()]
    assert lengths == [40, 160, 10]
