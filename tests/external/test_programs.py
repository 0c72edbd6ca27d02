import os

from conftest import DATA
from outside_programs import SEARCH, has_ended, sleepers, start, wait_until


def test_programs_that_are_missing_old_or_always_fail(tfpm, launcher, monkeypatch):
    launcher.install("psiblast", 'test "$1" = -version || { echo "Error: no memory"; exit 4; }')
    tfpm(*SEARCH).refused("psiblast failed (exit status 4): Error: no memory")
    launcher.install("psiblast", "echo 'psiblast: 2.2.31+'; exit")
    tfpm(*SEARCH).refused("BLAST+ 2.2.31 is too old")
    monkeypatch.setenv("PATH", "")
    tfpm(*SEARCH).refused("apt install ncbi-blast+")
    tfpm(*SEARCH, "--engine", "hhblits").refused("apt install hhsuite")
    assert not os.listdir()


def test_a_stopped_database_leaves_nothing(tfpm, launcher):
    launcher.install("mmseqs", 'test "$1" = createdb && sleep 600')
    process = start("database", DATA / "database.fasta", "-o", "db")
    (child,) = wait_until(lambda: sleepers(process))
    process.terminate()
    assert process.communicate()[1] == "tfpm: interrupted\n"
    wait_until(lambda: has_ended(child))
    assert not os.listdir()
