"""Find the database that `--database` names: a prepared folder, a program's prefix or a FASTA."""

import logging
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.external import blast, mmseqs
from tfpm_core.external.programs import Programs
from tfpm_core.profiles.database import blast_prefix, hhsuite_prefix
from tfpm_core.profiles.database.blast_prefix import BlastDatabase
from tfpm_core.profiles.database.manifest import MANIFEST, Part, read_manifest
from tfpm_core.profiles.database.parts import build_parts
from tfpm_core.profiles.database.prefixes import is_older, with_ending
from tfpm_core.records.provenance import DatabaseFacts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Database:
    """A database that is ready to search: the prefix that a program takes, and what it holds."""

    prefix: Path
    facts: DatabaseFacts


@dataclass(frozen=True)
class FoundDatabase:
    """A database that may still have to be indexed. Outputs can be checked before that slow step.

    Attributes:
        files: The user's files that belong to it, which no output may replace.
        prepare: Makes it ready to search, writing what that takes in the given scratch folder.
    """

    files: list[Path]
    prepare: Callable[[Path], Database]


def find_database(programs: Programs, location: FilePath, part: Part) -> FoundDatabase:
    """Find a database that can serve as `part`.

    A relative name that leads to nothing here is looked for where `psiblast` would look.

    Raises:
        TfpmError: There is none, it is incomplete, or it serves only another program. The message
            names any database that the user may have meant.
    """
    path = Path(location).absolute()
    if found := _found_at(programs, path, part):
        return found
    if not os.path.isabs(location) and shutil.which("blastdbcmd"):
        for folder in blast.search_path(programs):
            if prefix := blast_prefix.prefix_meant_by(folder / location):
                return _from_blast(programs, blast_prefix.describe(programs, prefix), part)
    raise TfpmError(_why_not_found(location))


def _found_at(programs: Programs, path: Path, part: Part) -> FoundDatabase | None:
    if path.name == MANIFEST:
        path = path.parent
    if (path / MANIFEST).exists():
        return _from_prepared_folder(path, part)

    # One prefix may serve both programs, so the one that is wanted is tried first.
    hhsuite = hhsuite_prefix.prefix_meant_by(path)
    if hhsuite and part == "hhsuite":
        return _from_hhsuite(hhsuite, path)
    prefix = blast_prefix.prefix_meant_by(path)
    if prefix == path and path.is_file():
        return _from_indexed_fasta(programs, path, part)
    if prefix:
        return _from_blast(programs, blast_prefix.describe(programs, prefix), part)

    if with_ending(path, ".dbtype").exists():
        raise TfpmError(f"{path} is an MMseqs2 database; give `tfpm database` its FASTA")
    # This may be a pipe, as from `<(zcat proteins.gz)`.
    is_file = path.exists() and not path.is_dir()
    if hhsuite and not (is_file and hhsuite == path):
        raise TfpmError(
            f"{hhsuite} is an HH-suite database, which serves only --engine hhblits without --fast"
        )
    return _from_fasta(programs, path, part) if is_file else None


def _from_prepared_folder(folder: Path, part: Part) -> FoundDatabase:
    manifest = read_manifest(folder)
    if part not in manifest.parts:
        engine = "hhblits" if part == "hhsuite" else "psiblast"
        raise TfpmError(
            f"the database {folder} was not prepared for {engine}: add --fast, "
            f"or build one with `tfpm database --engine {engine}`"
        )
    for name, size in manifest.files.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise TfpmError(f"the database {folder} is incomplete: {name} is missing or changed")
    files = [folder / name for name in (MANIFEST, *manifest.files)]
    return _ready(Database(folder / part, manifest.facts), files)


def _from_hhsuite(prefix: Path, named: Path) -> FoundDatabase:
    facts = hhsuite_prefix.describe(prefix)
    files = hhsuite_prefix.files_of(prefix)
    names_a_fasta = named == prefix and named.is_file()
    if names_a_fasta and any(is_older(path, named) for path in files):
        raise TfpmError(
            f"{named} is newer than the HH-suite database beside it: add --fast, build that "
            f"again, or give {files[0]} to search it as it is"
        )
    return _ready(Database(prefix, facts), files)


def _from_indexed_fasta(programs: Programs, fasta: Path, part: Part) -> FoundDatabase:
    """Choose between a FASTA and the index that `makeblastdb` wrote under the same name."""
    _refuse_for_hhblits(fasta, part)
    index_files = blast_prefix.files_of(fasta)
    if database := blast_prefix.current_index_of(programs, fasta):
        found = _from_blast(programs, database, part)
    else:
        log.warning(
            "the BLAST index beside %s may be out of date, so the FASTA is indexed anew; "
            "to search that index, give %s",
            fasta,
            index_files[0],
        )
        found = _from_fasta(programs, fasta, part)
    return FoundDatabase([fasta, *index_files, *found.files], found.prepare)


def _from_blast(programs: Programs, database: BlastDatabase, part: Part) -> FoundDatabase:
    _refuse_for_hhblits(database.prefix, part)
    if part == "blast":
        return _ready(Database(database.prefix, database.facts), database.files)
    return FoundDatabase(database.files, partial(_convert_for_mmseqs, programs, database))


def _from_fasta(programs: Programs, fasta: Path, part: Part) -> FoundDatabase:
    _refuse_for_hhblits(fasta, part)
    return FoundDatabase([fasta], partial(_index_fasta, programs, fasta, part))


def _ready(database: Database, files: list[Path]) -> FoundDatabase:
    return FoundDatabase(files, prepare=lambda _scratch: database)


def _convert_for_mmseqs(programs: Programs, database: BlastDatabase, scratch: Path) -> Database:
    name = database.prefix.name
    log.info("converting %s for --fast; a folder from `tfpm database` saves this", name)
    fasta = scratch / "converted.fasta"
    blast.write_sequences(programs, database.prefix, fasta)
    mmseqs.make_database(programs, scratch, fasta.name, "mmseqs")
    fasta.unlink()
    return Database(scratch / "mmseqs", database.facts)


def _index_fasta(programs: Programs, fasta: Path, part: Part, scratch: Path) -> Database:
    # Only HH-suite's part is built on several threads, and it is never built here.
    contents = build_parts(programs, fasta, scratch, [part], threads=1)
    facts = DatabaseFacts(
        name=fasta.name,
        sequences=contents.sequences,
        residues=contents.residues,
        sha256=contents.sha256,
    )
    return Database(scratch / part, facts)


def _refuse_for_hhblits(path: Path, part: Part) -> None:
    """HH-suite's databases take hours to build, so none is built in passing."""
    if part == "hhsuite":
        raise TfpmError(
            f"{path} is not an HH-suite database: add --fast, "
            "or build one with `tfpm database --engine hhblits`"
        )


def _why_not_found(location: FilePath) -> str:
    path = Path(location)
    if blast_prefix.is_nucleotide_database(path):
        return f"{location} is a nucleotide database; a protein database is needed"
    start = os.path.join(path, "") if path.is_dir() else str(path)
    nearby = [
        *hhsuite_prefix.prefixes_starting_with(start),
        *blast_prefix.prefixes_starting_with(start),
    ]
    if nearby:
        return f"no database was found at {location}; give its whole prefix: {some_of(nearby)}"
    return f"no database was found at {location}; `tfpm database` prepares one"
