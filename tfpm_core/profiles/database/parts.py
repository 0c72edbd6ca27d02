"""Index a FASTA for BLAST+, HH-suite or MMseqs2."""

import hashlib
import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.external import blast, hhsuite, mmseqs
from tfpm_core.external.programs import BLAST, HHSUITE, MMSEQS, Programs, Suite
from tfpm_core.io.sources import read_proteins
from tfpm_core.io.text import display_name
from tfpm_core.profiles.database.manifest import Part

SUITE_OF_PART: dict[Part, Suite] = {"blast": BLAST, "hhsuite": HHSUITE, "mmseqs": MMSEQS}

_CLEAN_COPY = "all.fasta"
# cstranslate was measured at 0.3 to 0.6 ms a residue.
_HHSUITE_SECONDS_A_RESIDUE = 0.0005

log = logging.getLogger(__name__)


class Contents(NamedTuple):
    """The size of a database, and the checksum of its cleaned sequences."""

    sequences: int
    residues: int
    sha256: str


def build_parts(
    programs: Programs, fasta: FilePath, folder: Path, parts: Sequence[Part], threads: int
) -> Contents:
    """Write each part's files in `folder`. Unusable records are left out, with a warning.

    Raises:
        TfpmError: The file holds no usable protein, or a program is missing or fails.
    """
    for part in parts:
        programs.require(SUITE_OF_PART[part])
    contents = _write_clean_copy(fasta, folder / _CLEAN_COPY)
    if "blast" in parts:
        blast.make_database(programs, folder, _CLEAN_COPY, "blast")
    if "mmseqs" in parts:
        mmseqs.make_database(programs, folder, _CLEAN_COPY, "mmseqs")
    if "hhsuite" in parts:
        minutes = math.ceil(contents.residues * _HHSUITE_SECONDS_A_RESIDUE / threads / 60)
        log.info(
            f"an HH-suite database of {contents.sequences} sequences takes about {minutes} min "
            f"on {threads} thread(s); `profile --fast` needs none"
        )
        hhsuite.make_database(programs, folder, _CLEAN_COPY, "hhsuite", threads)
    (folder / _CLEAN_COPY).unlink()
    return contents


def _write_clean_copy(fasta: FilePath, path: Path) -> Contents:
    checksum = hashlib.sha256()
    sequences = residues = 0
    left_out = []
    with path.open("w") as copy:
        for protein in read_proteins(fasta):
            if not protein.sequence:
                left_out.append(f"{protein.id} ({protein.notes[0]})")
                continue
            # Numbers stand in for the ids, which each program limits in a way of its own.
            copy.write(f">s{protein.number}\n{protein.sequence}\n")
            checksum.update(f"{protein.sequence}\n".encode())
            sequences += 1
            residues += len(protein.sequence)
    if not sequences:
        raise TfpmError(f"{display_name(fasta)} holds no usable protein: {some_of(left_out)}")
    if left_out:
        log.warning("left out of the database: %s", some_of(left_out))
    return Contents(sequences, residues, checksum.hexdigest())
