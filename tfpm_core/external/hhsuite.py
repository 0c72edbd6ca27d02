"""The HH-suite commands that make a database."""

import shutil
from pathlib import Path

from tfpm_core.external.programs import Programs

# Debian keeps cstranslate off the PATH, behind a launcher that does not work.
_DEBIAN_CSTRANSLATE = "/usr/libexec/hhsuite/cstranslate-{build}"
_PROCESSOR_FLAGS = Path("/proc/cpuinfo")


def make_database(programs: Programs, folder: Path, fasta: str, prefix: str, threads: int) -> None:
    """Make each protein of the file called `fasta` in `folder` an entry of a new database."""
    alignments = f"{prefix}_a3m"
    programs.run(
        *("ffindex_from_fasta", "-s", f"{alignments}.ffdata", f"{alignments}.ffindex", fasta),
        folder=folder,
    )
    programs.run(
        *(_cstranslate(), "-f", "-I", "a3m", "-i", alignments, "-o", f"{prefix}_cs219"),
        # These are the pseudocounts that HH-suite's guide gives for a custom database.
        *("-x", 0.3, "-c", 4),
        folder=folder,
        threads=threads,
    )


def _cstranslate() -> str:
    if shutil.which("cstranslate"):
        return "cstranslate"
    has_avx2 = _PROCESSOR_FLAGS.exists() and " avx2" in _PROCESSOR_FLAGS.read_text()
    for build in ("avx2", "plain") if has_avx2 else ("plain",):
        if found := shutil.which(_DEBIAN_CSTRANSLATE.format(build=build)):
            return found
    # Starting it will fail, with a message that names it.
    return "cstranslate"
