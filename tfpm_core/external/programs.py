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

# The system cannot wait for a program for longer than about 24 days at a time.
_MOST_SECONDS_TO_WAIT = 2_000_000
_SECONDS_TO_PRINT_A_VERSION = 60
_MOST_CHARACTERS_QUOTED = 300


class Suite(NamedTuple):
    """A set of programs that are installed together.

    Attributes:
        version_pattern: Finds the version, as its one group, in what `version_command` prints.
        oldest: The oldest version that works.
    """

    name: str
    debian_package: str
    bioconda_package: str
    version_command: tuple[str, ...]
    version_pattern: str
    oldest: tuple[int, ...]


BLAST = Suite(
    name="BLAST+",
    debian_package="ncbi-blast+",
    bioconda_package="blast",
    version_command=("psiblast", "-version"),
    version_pattern=r": (\d+\.\d+\.\d+)",
    oldest=(2, 10),
)
HHSUITE = Suite(
    name="HH-suite",
    debian_package="hhsuite",
    bioconda_package="hhsuite",
    version_command=("hhmake", "-h"),
    version_pattern=r"HHmake (\d+\.\d+\.\d+)",
    oldest=(3, 2),
)
MMSEQS = Suite(
    name="MMseqs2",
    debian_package="mmseqs2",
    bioconda_package="mmseqs2",
    version_command=("mmseqs", "version"),
    version_pattern=r"^(\d+)[.-]",
    oldest=(14,),
)


class ProgramError(TfpmError):
    """An outside program failed, crashed or ran out of time."""


class Programs:
    """Starts programs from any thread. Leaving the `with` block ends all that still run."""

    def __init__(self) -> None:
        self._running: set[subprocess.Popen[str]] = set()
        self._versions: dict[Suite, str] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def __enter__(self) -> "Programs":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End every running program, and start no more."""
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill_with_children(process)

    def require(self, suite: Suite) -> str:
        """Return a suite's name and version.

        Raises:
            TfpmError: It is missing or too old. The message gives the command that installs it.
        """
        if suite not in self._versions:
            self._versions[suite] = self._checked_version(suite)
        return self._versions[suite]

    def run(
        self,
        *command: object,
        folder: Path | None = None,
        timeout: float | None = None,
        threads: int = 1,
        check: bool = True,
    ) -> str:
        """Run a command in `folder`, and return what it printed to either stream.

        Raises:
            ProgramError: It ran out of time or, unless `check` is false, it failed.
        """
        words = [str(word) for word in command]
        name = Path(words[0]).name
        seconds = None if timeout is None else min(timeout, _MOST_SECONDS_TO_WAIT)
        with self._start(words, folder, threads) as process:
            try:
                printed, _ = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                raise ProgramError(f"{name} timed out after {timeout:g} s") from None
            finally:
                with self._lock:
                    _kill_with_children(process)
                    self._running.remove(process)
        if check and process.returncode:
            failure = f"{name} {_describe_exit(process.returncode)}"
            complaint = _complaint_in(printed)
            raise ProgramError(f"{failure}: {complaint}" if complaint else failure)
        return printed

    def _start(self, words: list[str], folder: Path | None, threads: int) -> subprocess.Popen[str]:
        name = Path(words[0]).name
        environment = os.environ | {
            "BLAST_USAGE_REPORT": "false",
            "OMP_NUM_THREADS": str(threads),
            "MMSEQS_NUM_THREADS": str(threads),
        }
        with self._lock:
            if self._stopped:
                raise ProgramError(f"{name} was not started: the job has ended")
            try:
                process = subprocess.Popen(
                    words,
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    errors="replace",
                )
            except OSError as error:
                raise TfpmError(f"cannot start {name}: {error.strerror}") from error
            self._running.add(process)
        return process

    def _checked_version(self, suite: Suite) -> str:
        program = suite.version_command[0]
        advice = (
            f"install {suite.name} with `apt install {suite.debian_package}` or "
            f"`conda install -c conda-forge -c bioconda {suite.bioconda_package}`"
        )
        if not shutil.which(program):
            raise TfpmError(f"{program} was not found: {advice}")
        printed = self.run(*suite.version_command, timeout=_SECONDS_TO_PRINT_A_VERSION, check=False)
        found = re.search(suite.version_pattern, printed, re.MULTILINE)
        if not found:
            # A build from source prints a commit, which says nothing of its age.
            return f"{suite.name} of unknown version"
        version = found[1]
        if tuple(map(int, version.split("."))) < suite.oldest:
            oldest = ".".join(map(str, suite.oldest))
            raise TfpmError(f"{suite.name} {version} is too old ({oldest} is needed): {advice}")
        return f"{suite.name} {version}"


def _kill_with_children(process: subprocess.Popen[str]) -> None:
    """Kill a program and all that it started: Debian's launchers, for one, are shell scripts."""
    if process.poll() is not None:
        return
    family = []
    unvisited = [process.pid]
    while unvisited:
        pid = unvisited.pop()
        family.append(pid)
        with suppress(psutil.NoSuchProcess):
            member = psutil.Process(pid)
            # It is paused before its children are listed, so that it cannot start another.
            member.suspend()
            unvisited += [child.pid for child in member.children()]
    for pid in reversed(family):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def _describe_exit(status: int) -> str:
    if status == -signal.SIGKILL:
        return "was killed, perhaps for want of memory"
    if status < 0:
        return f"crashed ({signal.strsignal(-status)})"
    return f"failed (exit status {status})"


def _complaint_in(printed: str) -> str:
    """Pick the words that say why a program failed: its first error, or else its last line.

    >>> _complaint_in("Reading\\nError: no memory\\nfor the index\\nDone")
    'Error: no memory for the index'
    """
    lines = [line.strip() for line in printed.splitlines() if line.strip()]
    if not lines:
        return ""
    errors = [index for index, line in enumerate(lines) if "error" in line.lower()]
    start = errors[0] if errors else len(lines) - 1
    # MMseqs2 gives the cause on the line before "Error: Prefilter died".
    if lines[start].endswith("died") and start > 0:
        start -= 1
    # The cause often runs on to a second line.
    return " ".join(lines[start : start + 2])[:_MOST_CHARACTERS_QUOTED]
