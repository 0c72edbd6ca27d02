"""The BLAST+ commands that make and describe a database."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from tfpm_core.external.programs import ProgramError, Programs

_SIZE = re.compile(r"(?P<sequences>[\d,]+) sequences; (?P<residues>[\d,]+) total")


class Listing(NamedTuple):
    """What `blastdbcmd -info` says of a database. `text` is all of it, with the date."""

    sequences: int
    residues: int
    volumes: list[Path]
    text: str


def quoted(prefix: Path) -> str:
    """Write a prefix for `-db`, which splits a path on blanks unless it has quotes of its own."""
    return f'"{prefix}"'


def make_database(programs: Programs, folder: Path, fasta: str, prefix: str) -> None:
    """Index the file called `fasta` in `folder`."""
    programs.run(
        *("makeblastdb", "-in", fasta, "-out", prefix, "-dbtype", "prot"),
        # Version 4 needs no memory-mapped index, which network file systems handle badly.
        *("-blastdb_version", 4),
        folder=folder,
    )


def list_database(programs: Programs, prefix: Path) -> Listing:
    """Describe a protein database. Only its index is read, so its sequences may be missing."""
    text = programs.run("blastdbcmd", "-db", quoted(prefix), "-dbtype", "prot", "-info")
    size = _SIZE.search(text)
    if not size:
        raise ProgramError("blastdbcmd did not give the database's size")
    _, _, volume_lines = text.partition("\nVolumes:")
    return Listing(
        sequences=int(size["sequences"].replace(",", "")),
        residues=int(size["residues"].replace(",", "")),
        volumes=[Path(name) for name in re.findall(r"\t(.+)", volume_lines)],
        text=text,
    )


def write_sequences(programs: Programs, prefix: Path, fasta: Path) -> None:
    """Write all the proteins of a database as FASTA."""
    programs.run(
        "blastdbcmd", "-db", quoted(prefix), "-dbtype", "prot", "-entry", "all", "-out", fasta
    )


def search_path(programs: Programs) -> list[Path]:
    """List the folders where BLAST+ looks for a database, which BLASTDB and `.ncbirc` set."""
    printed = programs.run("blastdbcmd", "-show_blastdb_search_path")
    return [Path(name).absolute() for name in printed.strip().split(os.pathsep) if name]
