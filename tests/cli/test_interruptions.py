"""Interruptions, full disks and folders that cannot be written."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from conftest import DATA, QUERIES, STORED, TABLE, TFPM
from outside_programs import start, wait_until


@pytest.mark.parametrize("stage", ["predict", "features", "train", "evaluate"])
def test_ctrl_c_keeps_the_old_output(tfpm, stage):
    Path("out").write_text("old")
    os.mkfifo("pipe")
    learning = ("pipe", *TABLE[1:], "--task", "tf", "--classifier=svm", "--search-repeats=500")
    process = start(
        stage, *(learning if stage in ("train", "evaluate") else ["pipe"]), "-qo", "out"
    )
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
