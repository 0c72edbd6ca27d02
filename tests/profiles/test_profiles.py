import functools
import gzip
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, PROTEINS, QUERIES, STORED, fasta_of
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import TfpmError, build_profiles
from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.formats import parse_profile

BLAST, HHSUITE = STORED / "psiblast_database", STORED / "hhblits_database"
MAX = PROTEINS["MAX"]


def profiles_in(path, proteins=QUERIES):
    with ProfileArchive(path) as archive:
        return {protein.id: archive.find(protein)[1] for protein in read_proteins(proteins)}


def by_hand(command, folder):
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    subprocess.run(
        command, shell=True, cwd=folder, env=environment, check=True, capture_output=True
    )


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """What the programs write when a user runs them on MAX."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "q.fa").write_text(f">MAX\n{MAX}\n")
    by_hand(f"makeblastdb -dbtype prot -in - -title db -out db < '{DATA}/database.fasta'", folder)
    by_hand(
        "psiblast -query q.fa -db db -num_iterations 3 -evalue 0.001 "
        "-out_ascii_pssm q.pssm -out_pssm q.asn",
        folder,
    )
    by_hand(
        f"hhblits -i q.fa -d '{HHSUITE}/hhsuite' -n 4 -e 0.001 -cpu 1 -ohhm q.hhm -oa3m q.a3m",
        folder,
    )
    return folder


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
        assert archive.header.database["sequences"] == 34
        assert archive.header.settings["rounds"] == 3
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


@pytest.mark.parametrize(("engine", "file"), [("psiblast", "q.pssm"), ("hhblits", "q.hhm")])
def test_fast_route_agrees(tfpm, own, engine, file):
    outcome = tfpm(
        "profile", QUERIES, "--engine", engine, "--fast", "--database", own / "db", "-o", "p.npz"
    )
    plain = parse_profile((own / file).read_text()).probabilities()
    fast = profiles_in("p.npz")["MAX"].probabilities()
    assert np.corrcoef(plain.ravel(), fast.ravel())[0, 1] > 0.9
    assert "1 with a warning: GFP" in outcome.err


def test_a_long_query_is_not_cut(tfpm):
    Path("a").mkdir()
    sequence = PROTEINS["LacZ"] * 21
    Path("a/1.a3m").write_text(f">long\n{sequence}\n")
    Path("in.fa").write_text(f">long\n{sequence}\n")
    tfpm("profile", "in.fa", "--import", "a", "-o", "p.npz").succeeded()
    assert len(profiles_in("p.npz", "in.fa")["long"].values) == len(sequence) > 20_001


def test_repeats_and_rare_residues_get_profiles(tmp_path):
    records = {"repeat": "Q" * 40, "rare": MAX[:9] + "XUBZOJ" + MAX[15:], "tiny": "MSD"}
    done = build_profiles(records, tmp_path / "p.npz", database=BLAST)
    assert [record.status for record in done] == ["warning", "warning", "skipped"]
    assert len(profiles_in(tmp_path / "p.npz", records)["rare"].values) == 160


def old_layout(text, pattern):
    def row(found):
        fields = found[0].split()
        scores = [-10, -11] + [int(field) for field in fields[4:22]]
        printed = "".join(pattern % score for score in scores)
        return f"{fields[0]:>5} {fields[1]}   {printed} {' '.join(fields[22:])}"

    return re.sub(r"(?m)^ +\d+ [A-Z] .*$", row, text)


@pytest.mark.parametrize("pattern", ["%3d", "%2d "])
def test_old_layouts(own, pattern):
    text = (own / "q.pssm").read_text()
    expected = parse_profile(text).values
    expected[:, :2] = -10, -11
    assert np.array_equal(parse_profile(old_layout(text, pattern)).values, expected)


@pytest.mark.parametrize(
    ("file", "like"),
    [("q.pssm", "q.pssm"), ("q.asn", "q.pssm"), ("q.hhm", "q.hhm"), ("q.a3m", "q.hhm")],
)
def test_import(tfpm, own, file, like):
    Path("files").mkdir()
    Path("files", file).write_bytes((own / file).read_bytes().replace(b"\n", b"\r\n"))
    Path("files", f"again.{file}.gz").write_bytes(gzip.compress((own / file).read_bytes()))
    Path("files/notes.txt").write_text("made on Monday")
    Path("files/2.out").touch()
    Path("in.fa").write_text(fasta_of([("MAX", MAX), ("GFP", PROTEINS["GFP"])]))
    outcome = tfpm("profile", "in.fa", "--import", "files", "-o", "p.npz").succeeded()
    expected = parse_profile((own / like).read_text())
    assert np.array_equal(profiles_in("p.npz", "in.fa")["MAX"].values, expected.values)
    assert "GFP (no profile in its file; the fallback" in outcome.err


def test_import_prefers_a_records_own_file_and_no_empty_file_hides_a_cut_one(tfpm):
    Path("in.fa").write_text(fasta_of([("MAX", MAX), ("masked", MAX[:30] + "X" * 20 + MAX[50:])]))
    tfpm("profile", "in.fa", "--database", BLAST, "--export", "files", "-o", "a.npz").succeeded()
    with open("files/2.pssm", "a") as entry:
        entry.write("\0")
    tfpm("profile", "in.fa", "--import", "files", "-o", "b.npz").succeeded()
    searched, imported = (profiles_in(name, "in.fa")["masked"] for name in ("a.npz", "b.npz"))
    assert np.array_equal(searched.values, imported.values)
    os.truncate("files/1.pssm", 9000)
    Path("files/MAX.out").touch()
    tfpm("profile", "in.fa", "--import", "files", "-o", "c.npz").refused("cut short")


def test_scaled_asn1_with_a_letter_query(own):
    text = (own / "q.asn").read_text()
    start = text.index("scores {")
    end = text.index("}", start)
    scaled = re.sub(r"-?\d+", lambda found: str(int(found[0]) * 100), text[start:end])
    text = text[:start] + scaled + "},\n scalingFactor 100 } } }"
    text = re.sub(r"ncbistdaa '[^']*'H", f'ncbieaa "{MAX[:50]}\n{MAX[50:]}"', text)
    assert np.array_equal(
        parse_profile(text).values, parse_profile((own / "q.pssm").read_text()).values
    )


@pytest.mark.parametrize(
    ("file", "lines", "protein", "cause"),
    [
        ("q.pssm", 83, "MAX", "80 rows for 160 residues"),
        ("q.hhm", 200, "MAX", "cut short"),
        ("q.asn", 900, "MAX", "cut short"),
        ("q.pssm", None, "HBB", "of another sequence"),
    ],
)
def test_import_refuses_by_name(tfpm, own, file, lines, protein, cause):
    Path("files").mkdir()
    Path("files", file).write_text("".join((own / file).read_text().splitlines(True)[:lines]))
    Path("in.fa").write_text(fasta_of([(protein, PROTEINS[protein])]))
    outcome = tfpm("profile", "in.fa", "--import", "files", "-o", "p.npz")
    outcome.refused(cause)
    assert f"{protein} (record 1)" in outcome.err
    assert not Path("p.npz").exists()


@given(
    st.sampled_from(["q.pssm", "q.asn", "q.hhm"]),
    st.floats(0, 1),
    st.integers(0, 300),
    st.text("-0129 *AI{}\n,'", max_size=12),
)
def test_damage_never_crashes_a_parser(own, file, place, removed, inserted):
    text = (own / file).read_text()
    at = int(place * len(text))
    try:
        profile = parse_profile(text[:at] + inserted + text[at + removed :])
    except TfpmError:
        return
    assert profile.values.shape == (len(profile.sequence), 20)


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
    database = BLAST if engine == "psiblast" else HHSUITE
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
    # a toy database gives weak profiles, but MAX must still stand well above haemoglobin
    binder, other = (float(row[f"{task}_probability"]) for row in rows[:2])
    assert binder > other + 0.2
    assert [row["status"] for row in rows] == ["ok", "ok", "ok", "warning"]


def test_download(tfpm, tmp_path):
    whole = gzip.compress((DATA / "database.fasta").read_bytes())
    (tmp_path / "sprot.fasta.gz").write_bytes(whole)
    (tmp_path / "cut.fasta.gz").write_bytes(whole[:500])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        tfpm("database", "--download", f"{url}/missing", "-o", "db").refused("cannot download")
        tfpm("database", "--download", f"{url}/cut.fasta.gz", "-o", "db").refused("cut short")
        assert not os.listdir()
        tfpm("database", "--download", f"{url}/sprot.fasta.gz", "-o", "db").succeeded()
        server.shutdown()
    made, stored = (
        json.loads((folder / "tfpm-database.json").read_text()) for folder in (Path("db"), BLAST)
    )
    assert (made["name"], made["sha256"]) == ("sprot", stored["sha256"])


def test_database_faults(tfpm):
    def search(database, *options):
        return tfpm("profile", QUERIES, "--database", database, "-o", "p.npz", *options)

    search("nowhere").refused("no database was found")
    search(BLAST, "--engine", "hhblits").refused("was not prepared for hhblits")
    search(BLAST / "blast", "--engine", "hhblits").refused("is not an HH-suite database")
    search(HHSUITE / "hhsuite").refused("is an HH-suite database")
    by_hand(
        "echo '>a\nACGTACGT' | makeblastdb -dbtype nucl -title n -out n -blastdb_version 4", "."
    )
    search("n").refused("nucleotide database")
    shutil.copytree(BLAST, "broken")
    Path("broken/blast.psq").unlink()
    search("broken").refused("blast.psq is missing")
    search("broken/blast").refused("incomplete")
    Path("broken/mine.txt").touch()
    tfpm("database", QUERIES, "-o", "broken").refused("is not just a database")
    manifest = Path("broken/tfpm-database.json")
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    search("broken").refused("upgrade tfpm-core")
