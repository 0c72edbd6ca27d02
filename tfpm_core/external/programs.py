"""Run BLAST+, HH-suite and MMseqs2, and end them when the job ends."""

import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tfpm_core.errors import TfpmError


class Suite(NamedTuple):
    name: str
    debian: str
    bioconda: str
    version_command: tuple[str, ...]
    version_pattern: str
    oldest: tuple[int, ...]


BLAST = Suite(
    "BLAST+", "ncbi-blast+", "blast", ("psiblast", "-version"), r": (\d+\.\d+\.\d+)", (2, 10)
)
HHSUITE = Suite(
    "HH-suite", "hhsuite", "hhsuite", ("hhmake", "-h"), r"HHmake (\d+\.\d+\.\d+)", (3, 2)
)
MMSEQS = Suite("MMseqs2", "mmseqs2", "mmseqs2", ("mmseqs", "version"), r"^(\d+)[.-]", (14,))


# seconds; the system's poll takes no more than about 24 days
_LONGEST_WAIT = 2_000_000


class ProgramError(TfpmError):
    """An outside program failed, crashed or ran out of time."""


class Programs:
    """Starts programs from any thread. Leaving the `with` block ends all that still run."""

    def __init__(self) -> None:
        self._running: set[subprocess.Popen[str]] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def __enter__(self) -> "Programs":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill_tree(process)

    def require(self, suite: Suite) -> str:
        """Return a suite's name and version, or refuse with the command that installs it."""
        install = (
            f"install {suite.name} with `apt install {suite.debian}` or "
            f"`conda install -c conda-forge -c bioconda {suite.bioconda}`"
        )
        if not shutil.which(suite.version_command[0]):
            raise TfpmError(f"{suite.version_command[0]} was not found: {install}")
        text = self.run(*suite.version_command, timeout=60, check=False)
        # a build from source prints a commit, which says nothing of its age
        found = re.search(suite.version_pattern, text, re.MULTILINE)
        if found and tuple(map(int, found[1].split("."))) < suite.oldest:
            oldest = ".".join(map(str, suite.oldest))
            raise TfpmError(f"{suite.name} {found[1]} is too old ({oldest} is needed): {install}")
        return f"{suite.name} {found[1] if found else 'of unknown version'}"

    def run(
        self,
        *command: object,
        folder: Path | None = None,
        timeout: float | None = None,
        threads: int = 1,
        check: bool = True,
    ) -> str:
        """Run a command in `folder`, and return what it printed."""
        words = [str(word) for word in command]
        name = Path(words[0]).name
        environment = {"BLAST_USAGE_REPORT": "false"}
        environment |= dict.fromkeys(("OMP_NUM_THREADS", "MMSEQS_NUM_THREADS"), str(threads))
        with self._lock:
            if self._stopped:
                raise ProgramError(f"{name} was not started: the job has ended")
            try:
                process = subprocess.Popen(
                    words,
                    cwd=folder,
                    env=os.environ | environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    errors="replace",
                )
            except OSError as error:
                raise TfpmError(f"cannot start {name}: {error.strerror}") from error
            self._running.add(process)
        with process:
            try:
                printed = process.communicate(timeout=timeout and min(timeout, _LONGEST_WAIT))[0]
            except subprocess.TimeoutExpired:
                raise ProgramError(f"{name} timed out after {timeout:g} s") from None
            finally:
                with self._lock:
                    _kill_tree(process)
                    self._running.remove(process)
        if check and process.returncode:
            raise ProgramError(f"{name} {_describe_exit(process.returncode)}{_complaint(printed)}")
        return printed


def _kill_tree(process: subprocess.Popen[str]) -> None:
    """Kill a program and its children: Debian's launchers and `mmseqs search` are scripts."""
    if process.poll() is not None:
        return
    # each is paused before its children are listed, so that it cannot start another
    family = [process.pid]
    for pid in family:
        with suppress(psutil.NoSuchProcess):
            member = psutil.Process(pid)
            member.suspend()
            family += [child.pid for child in member.children()]
    for pid in reversed(family):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def _describe_exit(code: int) -> str:
    return f"crashed ({signal.strsignal(-code)})" if code < 0 else f"failed (exit status {code})"


def _complaint(printed: str) -> str:
    lines = [line.strip() for line in printed.splitlines() if line.strip()]
    first = next((at for at, line in enumerate(lines) if "error" in line.lower()), len(lines) - 1)
    # MMseqs2 gives the cause on the line before its first "Error"
    died = lines and lines[first].endswith("died")
    return f": {' '.join(lines[max(first - 1, 0) if died else first :][:2])[:300]}" if lines else ""
