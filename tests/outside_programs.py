"""What the tests of outside programs share. A faulty program is the real one behind a launcher."""

import os
import shutil
import signal
import subprocess
import time

import psutil
from conftest import PROTEINS, QUERIES, STORED, TFPM

from tfpm_core.io.sources import read_proteins
from tfpm_core.profiles.archive import ProfileArchive

BLAST_FOLDER = STORED / "psiblast_database"
HHSUITE_FOLDER = STORED / "hhblits_database"
MAX = PROTEINS["MAX"]
SEARCH = ("profile", QUERIES, "--database", BLAST_FOLDER, "-o", "p.npz", "--threads", 1)

# A shell's background job ignores Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Launcher:
    """Runs a line of shell before each call of a real program, and notes the calls' arguments."""

    def __init__(self, folder, monkeypatch):
        self._folder = folder
        self._real_path = os.environ["PATH"]
        folder.mkdir()
        monkeypatch.setenv("PATH", f"{folder}:{self._real_path}")

    def install(self, program, line=""):
        real = shutil.which(program, path=self._real_path)
        script = self._folder / program
        script.write_text(
            f'#!/bin/sh\necho "$*" >> \'{self._folder}/calls\'\n{line}\nexec {real} "$@"\n'
        )
        script.chmod(0o755)
        (self._folder / "calls").write_text("")

    def calls(self, word):
        """List the calls since the last `install` that had this word among their arguments."""
        lines = (self._folder / "calls").read_text().splitlines()
        return [line for line in lines if word in line.split()]

    def searches(self):
        return len(self.calls("-num_iterations"))


def by_hand(command, folder="."):
    environment = os.environ | {"BLAST_USAGE_REPORT": "false", "OMP_NUM_THREADS": "1"}
    subprocess.run(
        command, shell=True, cwd=folder, env=environment, check=True, capture_output=True
    )


def profiles_in(path, proteins=QUERIES):
    with ProfileArchive(path) as archive:
        return {protein.id: archive.find(protein)[1] for protein in read_proteins(proteins)}


def header_of(path):
    with ProfileArchive(path) as archive:
        return archive.header


def start(*words, **options):
    """Start the command as a process of its own."""
    command = [TFPM, *map(str, words)]
    return subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def sleepers(process):
    children = psutil.Process(process.pid).children(recursive=True)
    return [child for child in children if child.name() == "sleep"]


def has_ended(child):
    try:
        return child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def in_own_mounts(script):
    """Run a shell script that may mount file systems, or return None where that is not allowed."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    probe = [*unshare, "mount -t tmpfs none ."]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        return None
    return subprocess.run([*unshare, script], capture_output=True, text=True)
