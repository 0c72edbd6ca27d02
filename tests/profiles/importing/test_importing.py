import gzip
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import PROTEINS, QUERIES, fasta_of
from outside_programs import (
    BLAST_FOLDER,
    MAX,
    by_hand,
    header_of,
    profiles_in,
)

from tfpm_core import TfpmError, import_profiles
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.records.residues import AMINO_ACIDS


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


def test_a_long_query_is_not_cut(tfpm):
    Path("a").mkdir()
    sequence = PROTEINS["LacZ"] * 21
    Path("a/1.a3m").write_text(f">long\n{sequence}\n")
    Path("in.fa").write_text(f">long\n{sequence}\n")
    tfpm("profile", "in.fa", "--import", "a", "-o", "p.npz").succeeded()
    assert len(profiles_in("p.npz", "in.fa")["long"].values) == len(sequence) > 20_001


def test_import_prefers_a_records_own_file_and_no_empty_file_hides_a_cut_one(tfpm):
    Path("in.fa").write_text(fasta_of([("MAX", MAX), ("masked", MAX[:30] + "X" * 20 + MAX[50:])]))
    tfpm(
        "profile", "in.fa", "--database", BLAST_FOLDER, "--export", "files", "-o", "a.npz"
    ).succeeded()
    with open("files/2.pssm", "a") as entry:
        entry.write("\0")
    tfpm("profile", "in.fa", "--import", "files", "-o", "b.npz").succeeded()
    searched, imported = (profiles_in(name, "in.fa")["masked"] for name in ("a.npz", "b.npz"))
    assert np.array_equal(searched.values, imported.values)
    os.truncate("files/1.pssm", 9000)
    Path("files/MAX.out").touch()
    tfpm("profile", "in.fa", "--import", "files", "-o", "c.npz").refused("cut short")


@pytest.mark.parametrize(
    ("file", "lines", "protein", "cause"),
    [
        ("q.pssm", 83, "MAX", "80 rows for 160 residues"),
        ("q.hhm", 200, "MAX", "cut short"),
        ("q.asn", 900, "MAX", "cut short"),
        ("q.pssm", 0, "MAX", "it is empty, and not named by a record's number or id"),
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


def write_alignment(name, rows):
    Path("files").mkdir(exist_ok=True)
    Path("files", name).write_text(fasta_of(rows))


# The relative has three more residues after MAX's 20th, lacks its last five, and starts with W.
QUERY_ROW = MAX[:20] + "---" + MAX[20:]
RELATIVE_ROW = "W" * 20 + "GGG" + MAX[20:-5] + "-----"
RELATIVE = RELATIVE_ROW.replace("-", "")


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("MAX.afa", [QUERY_ROW, RELATIVE_ROW]),
        ("reordered.fasta", [RELATIVE_ROW, QUERY_ROW]),
        ("lower_case.txt", [QUERY_ROW.lower(), RELATIVE_ROW.lower().replace("-", ".")]),
        ("MAX.a2m", [QUERY_ROW.replace("-", "."), RELATIVE_ROW.replace("GGG", "ggg", 1)]),
        ("dataset_1.dat", [MAX, RELATIVE_ROW.replace("GGG", "ggg", 1)]),
    ],
)
def test_an_aligned_fasta_gives_the_profile_of_its_a3m(tfpm, name, rows):
    Path("q.a3m").write_text(fasta_of([("a", MAX), ("b", RELATIVE_ROW.replace("GGG", "ggg", 1))]))
    by_hand("hhmake -i q.a3m -o q.hhm")
    write_alignment(name, enumerate(rows))
    import_profiles({"MAX": MAX}, "p.npz", folder="files")
    profile = profiles_in("p.npz", {"MAX": MAX})["MAX"]
    assert np.array_equal(profile.values, parse_profile(Path("q.hhm").read_text()).values)
    assert profile.probabilities()[5, AMINO_ACIDS.index("W")] > 0.3


def test_one_alignment_serves_its_members_unless_they_have_their_own(tfpm):
    proteins = {"MAX": MAX, "relative": RELATIVE}
    write_alignment("a_family.afa", [("relative", RELATIVE_ROW), ("MAX", QUERY_ROW)])

    def share_of_w_in_max():
        import_profiles(proteins, "p.npz", folder="files")
        return profiles_in("p.npz", proteins)["MAX"].probabilities()[5, AMINO_ACIDS.index("W")]

    assert share_of_w_in_max() > 0.3
    write_alignment("b_own.afa", [("MAX", MAX), ("other", "C" * 20 + MAX[20:])])
    assert share_of_w_in_max() == 0


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([MAX, RELATIVE], "not an alignment, or cut short: sequence 2 has 158 columns"),
        ([RELATIVE, RELATIVE], "the alignment is of other sequences"),
        ([QUERY_ROW, RELATIVE_ROW + "kk"], "must have no gaps or insertions"),
        ([MAX], "no whole profile of MAX"),
    ],
)
def test_a_fasta_that_is_no_alignment_of_the_protein(tfpm, rows, cause):
    write_alignment("MAX.fasta", enumerate(rows))
    with pytest.raises(TfpmError, match=cause):
        import_profiles({"MAX": MAX}, "p.npz", folder="files")


def test_the_proteins_own_fasta_is_no_alignment(tfpm):
    write_alignment("in.fasta", [("MAX", MAX), ("backwards", MAX[::-1])])
    tfpm("profile", "files/in.fasta", "--import", "files", "-o", "p.npz").refused(
        "no whole profile"
    )


def test_kinds_are_not_mixed(tfpm, own):
    write_alignment("family.afa", [("MAX", QUERY_ROW), ("relative", RELATIVE_ROW)])
    shutil.copy(own / "q.pssm", "files")
    import_profiles({"MAX": MAX}, "p.npz", folder="files")
    assert header_of("p.npz").kind == "pssm"
    with pytest.raises(TfpmError, match="an alignment gives an HMM, and the others are PSSMs"):
        import_profiles({"MAX": MAX, "relative": RELATIVE}, "p.npz", folder="files")
    shutil.copy(own / "q.hhm", "files")
    with pytest.raises(TfpmError, match="mixes PSSMs and HMM profiles"):
        import_profiles({"MAX": MAX}, "p.npz", folder="files")


def test_the_archive_replaces_no_input(tfpm, own):
    for name in ("q.pssm", "q.fa"):
        shutil.copy(own / name, name)
    for name in ("q.pssm", "q.fa"):
        with pytest.raises(TfpmError, match="is also an input"):
            import_profiles("q.fa", name, folder=".")
        assert Path(name).read_bytes() == (own / name).read_bytes()
    # Its own older copy among the files is no input.
    for _ in range(2):
        assert not import_profiles("q.fa", "p.npz", folder=".")[0].skipped


@pytest.mark.parametrize(
    ("output", "folder", "cause"),
    [(None, ".", "the output must be"), ("p.npz", ["a"], "--import must be"), ("-", ".", "pipe")],
)
def test_wrong_arguments_of_import(tfpm, output, folder, cause):
    with pytest.raises(TfpmError, match=cause):
        import_profiles(QUERIES, output, folder=folder)
