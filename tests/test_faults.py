"""Kills, full disks and broken programs. A faulty program is the real one behind a launcher."""

import gzip
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from conftest import DATA, PROTEINS, QUERIES, STORED, TABLE, TFPM, fasta_of

SEARCH = (
    "profile",
    QUERIES,
    "--database",
    STORED / "psiblast_database",
    "-o",
    "p.npz",
    "--threads",
    1,
)
ON_HBB = "grep -qs MVHLTPEEK query.fasta"

# a shell's background job ignores Ctrl-C, and would pass that on to the commands under test
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def launcher(tfpm, monkeypatch):
    """Run a line of shell before each call of a real program, and note its searches."""
    folder, path = Path("bin").absolute(), os.environ["PATH"]
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{path}")

    def install(program, line=""):
        log = f"case \"$*\" in *-num_iterations*) echo >> '{folder}/searches';; esac"
        (folder / program).write_text(
            f'#!/bin/sh\n{log}\n{line}\nexec {shutil.which(program, path=path)} "$@"\n'
        )
        (folder / program).chmod(0o755)
        (folder / "searches").write_text("")

    return install


def searches():
    return len(Path("bin/searches").read_text())


def start(*words, **options):
    return subprocess.Popen(
        [TFPM, *map(str, words)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def sleepers(process):
    return [
        child for child in psutil.Process(process.pid).children(True) if child.name() == "sleep"
    ]


def ended(child):
    try:
        return child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_search_leaves_no_child_and_resumes(tfpm, launcher, number):
    launcher("psiblast", f"{ON_HBB} && sleep 600")
    process = start(*SEARCH)
    (child,) = wait_until(lambda: sleepers(process))
    tfpm(*SEARCH).refused("another job is writing")
    (os.killpg if number == signal.SIGKILL else os.kill)(process.pid, number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (128 + number, -signal.SIGKILL)
    wait_until(lambda: ended(child))
    assert not Path("p.npz").exists()
    launcher("psiblast")
    assert "1 of 4 searches are already done" in tfpm(*SEARCH).succeeded().err
    assert searches() == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("kill -SEGV $$", "crashed (Segmentation fault)"), ("sleep 600", "timed out after 3 s")],
)
def test_one_failed_search_does_not_sink_the_rest(tfpm, launcher, fault, cause):
    launcher("psiblast", f"{ON_HBB} && {fault}")
    tfpm(*SEARCH, "--timeout", 3).succeeded()
    rows = tfpm("predict", QUERIES, "--model", "pssm-cnn", "--profiles", "p.npz").rows
    assert [row["status"] for row in rows] == ["ok", "skipped", "ok", "warning"]
    assert rows[1]["note"] == f"no profile: psiblast {cause}"
    launcher("psiblast")
    tfpm(*SEARCH).succeeded()
    assert searches() == 1


@pytest.mark.parametrize(("change", "expected"), [("evalue", 4), ("database", 4), ("input", 2)])
def test_resuming_after_a_change_uses_nothing_stale(tfpm, launcher, change, expected):
    launcher("psiblast", f"{ON_HBB} && exit 3")
    tfpm(*SEARCH).succeeded()
    launcher("psiblast")
    # MAX is a new protein under an old id, and HBB stands twice
    Path("new.fa").write_text(
        fasta_of(
            [("MAX", PROTEINS["JUN"]), *[("HBB", PROTEINS["HBB"])] * 2, ("GFP", PROTEINS["GFP"])]
        )
    )
    command = {
        "evalue": (*SEARCH, "--evalue", 0.01),
        "database": (*SEARCH, "--database", DATA / "labelled.fasta"),
        "input": ("profile", "new.fa", *SEARCH[2:]),
    }
    tfpm(*command[change]).succeeded()
    assert searches() == expected


def test_programs_that_are_missing_old_or_always_fail(tfpm, launcher, monkeypatch):
    launcher("psiblast", 'test "$1" = -version || { echo "Error: no memory"; exit 4; }')
    tfpm(*SEARCH).refused("every search failed: psiblast failed (exit status 4): Error: no memory")
    launcher("psiblast", "echo 'psiblast: 2.2.31+'; exit")
    tfpm(*SEARCH).refused("BLAST+ 2.2.31 is too old")
    monkeypatch.setenv("PATH", "")
    tfpm(*SEARCH).refused("apt install ncbi-blast+")
    tfpm(*SEARCH, "--engine", "hhblits").refused("apt install hhsuite")
    assert os.listdir() == ["bin"]


def test_a_stopped_database_leaves_nothing(tfpm, launcher):
    launcher("mmseqs", 'test "$1" = createdb && sleep 600')
    process = start("database", DATA / "database.fasta", "-o", "db")
    (child,) = wait_until(lambda: sleepers(process))
    process.terminate()
    assert process.communicate()[1] == "tfpm: interrupted\n"
    wait_until(lambda: ended(child))
    assert os.listdir() == ["bin"]


@pytest.mark.parametrize("stage", ["predict", "features", "train", "evaluate"])
def test_ctrl_c_keeps_the_old_output(tfpm, stage):
    Path("out").write_text("old")
    os.mkfifo("pipe")
    learning = ("pipe", *TABLE[1:], "--task", "tf", "--search-repeats", 500)
    process = start(stage, *(learning if stage in ("train", "evaluate") else ["pipe"]), "-o", "out")
    with open("pipe", "w") as pipe:
        print(TABLE[0].read_text(), file=pipe, flush=True)
        if stage in ("train", "evaluate"):
            pipe.close()
            wait_until(lambda: psutil.Process(process.pid).cpu_times().user > 3)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == "tfpm: interrupted\n"
    assert (process.returncode, Path("out").read_text(), sorted(os.listdir())) == (
        130,
        "old",
        ["out", "pipe"],
    )


def test_input_that_fails_late_gives_no_partial_result(tfpm):
    Path("in.gz").write_bytes(gzip.compress((DATA / "proteins.fasta").read_bytes() * 30, 0)[:-5000])
    Path("out.tsv").write_text("old")
    tfpm("predict", "in.gz").refused("cut short")
    tfpm("predict", "in.gz", "-o", "out.tsv", "--tf-fasta", "tf.fa").refused("cut short")
    assert (Path("out.tsv").read_text(), sorted(os.listdir())) == ("old", ["in.gz", "out.tsv"])


@pytest.mark.parametrize(
    "command",
    [
        ("predict", DATA / "proteins.fasta"),
        ("features", TABLE[0]),
        ("report", STORED / "predictions.tsv"),
        ("train", *TABLE, "--task", "tf", "--gap", 0, "--alphabet", 8),
    ],
    ids=lambda command: command[0],
)
def test_no_room_to_write(tfpm, command):
    Path("out").write_text("old")
    process = start(
        *command,
        "-o",
        "out",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert process.communicate()[1].endswith("tfpm: error: cannot write: File too large\n")
    assert (Path("out").read_text(), os.listdir()) == ("old", ["out"])


def test_full_device(tfpm):
    tfpm("predict", QUERIES, "-o", "/dev/full").refused("No space left")


def test_outputs_that_cannot_be_written(tfpm):
    shutil.copy(QUERIES, "in.fa")
    os.symlink("in.fa", "link")
    tfpm("predict", "in.fa", "-o", "link").refused("is also an input")
    tfpm("predict", "in.fa", "-o", "a", "--gff3", "./a").refused("is also another output")
    tfpm("predict", "in.fa", "-o", "missing/out.tsv").refused("its folder does not exist")
    tfpm("predict", "in.fa", "-o", ".").refused("it is a folder")
    tfpm("predict", "absent.fa").refused("cannot read absent.fa: No such file")
    assert Path("in.fa").read_text() == QUERIES.read_text()


def test_read_only_folder_and_no_home(tfpm):
    # root writes anywhere unless it gives up that right
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    Path("locked").mkdir(0o555)
    environment = os.environ | {"HOME": "locked/home", "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": ""}

    def run(*words):
        return subprocess.run(
            [*plain, TFPM, *words], env=environment, capture_output=True, text=True
        )

    assert (
        run("predict", QUERIES, "-o", "locked/out").stderr
        == "tfpm: error: cannot write locked/out: Permission denied\n"
    )
    assert run("predict", QUERIES, "-o", "out.tsv").returncode == 0
    assert run("report", "out.tsv", "-o", "out.html").returncode == 0


def test_two_jobs_share_a_folder_and_a_database(tfpm):
    jobs = [start(*SEARCH, "--fast", "-o", name) for name in ("a.npz", "b.npz")]
    assert all("wrote profiles for 4 of 4" in job.communicate()[1] for job in jobs)
    tables = [tfpm("features", QUERIES, "--profiles", name).rows for name in ("a.npz", "b.npz")]
    assert tables[0] == tables[1]
