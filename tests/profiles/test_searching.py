"""The `profile` stage under kills, broken programs, full disks and callers' slips."""

import os
import re
import resource
import shlex
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, PROTEINS, QUERIES, TFPM, fasta_of
from outside_programs import (
    BLAST_FOLDER,
    HHSUITE_FOLDER,
    MAX,
    SEARCH,
    has_ended,
    header_of,
    in_own_mounts,
    profiles_in,
    sleepers,
    start,
    wait_until,
)

from tfpm_core import TfpmError, build_profiles
from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.failures import Failures

ON_HBB = "grep -qs MVHLTPEEK query.fasta"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_search_leaves_no_child_and_resumes(tfpm, launcher, number):
    launcher.install("psiblast", f"{ON_HBB} && sleep 600")
    process = start(*SEARCH)
    (child,) = wait_until(lambda: sleepers(process))
    tfpm(*SEARCH).refused("another job is writing")
    send = os.killpg if number == signal.SIGKILL else os.kill
    send(process.pid, number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (128 + number, -signal.SIGKILL)
    wait_until(lambda: has_ended(child))
    assert not Path("p.npz").exists()
    launcher.install("psiblast")
    assert "1 of 4 searches are already done" in tfpm(*SEARCH).succeeded().err
    assert launcher.searches() == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("kill -SEGV $$", "psiblast crashed (Segmentation fault)"),
        ("sleep 600", "psiblast timed out after 3 s"),
        ("echo junk > profile && exit", "BLAST+ wrote an unusable file"),
    ],
)
def test_one_failed_search_does_not_sink_the_rest(tfpm, launcher, fault, cause):
    launcher.install("psiblast", f"{ON_HBB} && {fault}")
    tfpm(*SEARCH, "--timeout", 3).succeeded()
    with ProfileArchive("p.npz") as archive:
        records = [archive.find(protein)[0] for protein in read_proteins(QUERIES)]
    assert [record.status for record in records] == ["ok", "skipped", "ok", "warning"]
    assert records[1].notes[0].startswith(f"no profile: {cause}")
    launcher.install("psiblast")
    tfpm(*SEARCH).succeeded()
    assert launcher.searches() == 1


def test_two_failures_among_four_end_the_run_which_then_resumes(tfpm, launcher):
    Path("p.npz").write_text("old")
    launcher.install("psiblast", "grep -qs -e MVHLTPEEK -e MSGRGKGGK query.fasta && exit 3")
    outcome = tfpm(*SEARCH, "--export", "files")
    outcome.refused("2 of 4 searches failed (HBB, histone_H4): psiblast failed (exit status 3)")
    assert (Path("p.npz").read_text(), sorted(os.listdir())) == ("old", ["p.npz", "p.npz.resume"])
    launcher.install("psiblast")
    assert "searches are already done" in tfpm(*SEARCH).succeeded().err
    assert launcher.searches() < 4


@pytest.mark.parametrize(("searches", "allowed"), [(1, 0), (2, 1), (39, 1), (40, 2), (200, 10)])
def test_one_failure_in_20_is_allowed(searches, allowed):
    sequences = [MAX + "A" * extra for extra in range(searches)]
    # A repeated sequence is no second search.
    failures = Failures(list(read_proteins(sequences * 2)))
    for sequence in sequences[:allowed]:
        failures.add(sequence, "timed out")
    with pytest.raises(TfpmError, match=f"{allowed + 1} of {searches} searches failed.*timed out"):
        failures.add(sequences[allowed], "timed out")


def test_a_tmpdir_that_fills_is_named_and_the_run_resumes(tfpm, launcher):
    Path("small").mkdir()
    launcher.install("psiblast", f"{ON_HBB} && cat /dev/zero > filler")
    search = shlex.join(map(str, [TFPM, *SEARCH]))
    done = in_own_mounts(f'mount -t tmpfs -o size=2m none small && TMPDIR="$PWD/small" {search}')
    if not done:
        pytest.skip("this system allows no private mount")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert re.search("temporary folder .*small .*TMPDIR.*No space left", done.stderr)
    assert not Path("p.npz").exists()
    launcher.install("psiblast")
    assert "searches are already done" in tfpm(*SEARCH).succeeded().err
    assert len(header_of("p.npz").notes) == 1


@pytest.mark.parametrize("options", [(), ("--fast",), ("--database", DATA / "database.fasta")])
def test_no_room_to_search(tfpm, options):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    process = start(*SEARCH, *options, preexec_fn=limit_files)
    assert "no room to write in the temporary folder" in process.communicate()[1]
    assert (process.returncode, os.listdir()) == (1, [])


@pytest.mark.parametrize(("change", "expected"), [("evalue", 4), ("database", 4), ("input", 2)])
def test_resuming_after_a_change_uses_nothing_stale(tfpm, launcher, change, expected):
    launcher.install("psiblast", f"{ON_HBB} && exit 3")
    tfpm(*SEARCH).succeeded()
    launcher.install("psiblast")
    # MAX is a new protein under an old id, and HBB stands twice.
    hbb, gfp = ("HBB", PROTEINS["HBB"]), ("GFP", PROTEINS["GFP"])
    Path("new.fa").write_text(fasta_of([("MAX", PROTEINS["JUN"]), hbb, hbb, gfp]))
    command = {
        "evalue": (*SEARCH, "--evalue", 0.01),
        "database": (*SEARCH, "--database", DATA / "labelled.fasta"),
        "input": ("profile", "new.fa", *SEARCH[2:]),
    }
    tfpm(*command[change]).succeeded()
    assert launcher.searches() == expected


def test_two_jobs_share_a_folder_and_a_database(tfpm):
    jobs = [start(*SEARCH, "--fast", "-o", name) for name in ("a.npz", "b.npz")]
    assert all("wrote profiles for 4 of 4" in job.communicate()[1] for job in jobs)
    assert np.array_equal(profiles_in("a.npz")["MAX"].values, profiles_in("b.npz")["MAX"].values)


def all_files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"output": "1.pssm"}, "is also an input"),
        ({"output": "db/blast.psq"}, "is also an input"),
        ({"output": "db/tfpm-database.json"}, "is also an input"),
        ({"output": "db/blast.pin", "database": "db/blast"}, "is also an input"),
        ({"output": "db.fa", "database": "db.fa"}, "is also an input"),
        (
            {"output": "hh/hhsuite_cs219.ffdata", "database": "hh/hhsuite", "engine": "hhblits"},
            "is also an input",
        ),
        ({"output": "db.fa"}, "is a file of sequences"),
        ({"output": "mine"}, "mine.resume is needed for finished searches"),
        ({"output": "file"}, "file.resume is needed for finished searches"),
        ({"export": "."}, "1.pssm is also an input"),
        ({"export": "db", "output": "db/2.pssm"}, "is also another output"),
        ({"export": "p.npz"}, "which the archive needs"),
        ({"export": "p.npz.resume/files"}, "which the archive needs"),
        ({"export": "db.fa"}, "needs a folder"),
        ({"export": "db.fa/files"}, "not a writable folder"),
    ],
)
def test_no_output_replaces_what_should_stay(tfpm, arguments, cause):
    shutil.copy(QUERIES, "1.pssm")
    shutil.copy(DATA / "database.fasta", "db.fa")
    shutil.copytree(BLAST_FOLDER, "db")
    shutil.copytree(HHSUITE_FOLDER, "hh")
    Path("mine.resume").mkdir()
    Path("mine.resume/cv.txt").write_text("my career")
    Path("file.resume").write_text("my career")
    before = all_files()
    with pytest.raises(TfpmError, match=cause):
        build_profiles("1.pssm", **{"output": "p.npz", "database": "db"} | arguments)
    assert all_files() == before


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("engine", "blast"),
        ("engine", ["psiblast"]),
        ("fast", "no"),
        ("rounds", 2.5),
        ("rounds", 1),
        ("evalue", "0.001"),
        ("evalue", float("nan")),
        ("evalue", float("inf")),
        ("timeout", None),
        ("threads", "2"),
        ("memory", "4G"),
        ("memory", 0),
        ("database", None),
        ("export", True),
        ("output", 1),
    ],
)
def test_a_wrong_argument_is_named_at_once(tfpm, name, value):
    with pytest.raises(TfpmError, match=f"{name}.* must be"):
        build_profiles(QUERIES, **{"output": "p.npz", "database": BLAST_FOLDER, name: value})
    assert not os.listdir()


def test_numpy_values_work(tfpm):
    whole = {"rounds": np.int64(2), "threads": np.int8(1), "memory": np.int32(2000)}
    real = {"evalue": np.float32(0.5), "timeout": np.float64("inf")}
    build_profiles([MAX], "p.npz", database=BLAST_FOLDER, fast=np.True_, **whole, **real)
    settings = header_of("p.npz").settings
    assert (settings.rounds, settings.evalue, settings.fast) == (2, 0.5, True)
