"""Recognise and check an HH-suite database, such as UniRef30."""

import re
from pathlib import Path

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.database.prefixes import files_matching, stamp_of, with_ending
from tfpm_core.records.provenance import DatabaseFacts

# A database is a few tables, each a pair of files: PREFIX_TABLE.ffdata and PREFIX_TABLE.ffindex.
# HHblits screens the entries in `cs219`, and then reads their alignments in one of two forms.
_SCREEN = "cs219"
_PLAIN_ALIGNMENTS = ("a3m",)
_COMPRESSED_ALIGNMENTS = ("ca3m", "header", "sequence")
_HMMS = "hhm"
_TABLES = (_SCREEN, *_PLAIN_ALIGNMENTS, *_COMPRESSED_ALIGNMENTS, _HMMS)
_TABLE_ENDING = re.compile(rf"_({'|'.join(_TABLES)})(\.ffdata|\.ffindex)?$")

# The alignments may be hundreds of gigabytes, so their sequences are counted in this much of them.
_BYTES_SAMPLED = 16 * 1024 * 1024


def prefix_meant_by(path: Path) -> Path | None:
    """Return the prefix of the database that `path` is the prefix, a table or a file of."""
    for prefix in (path, Path(_TABLE_ENDING.sub("", str(path)))):
        if files_of(prefix):
            return prefix
    return None


def prefixes_starting_with(start: str) -> list[Path]:
    """List databases, for advice to a user who gave part of a name or only the folder."""
    indexes = map(str, files_matching(start, "*.ffindex"))
    prefixes = {_TABLE_ENDING.sub("", index) for index in indexes if _TABLE_ENDING.search(index)}
    return [Path(prefix) for prefix in sorted(prefixes)]


def files_of(prefix: Path) -> list[Path]:
    return [path for path in _paths_of(prefix, *_TABLES) if path.is_file()]


def describe(prefix: Path) -> DatabaseFacts:
    """Check that HHblits can make profiles from a database, and say what it holds.

    Raises:
        TfpmError: A file is missing or empty, or there are no alignments.
    """
    alignments = _alignment_tables(prefix)
    for path in _paths_of(prefix, _SCREEN, *alignments):
        if not path.is_file():
            raise TfpmError(f"the HH-suite database is incomplete: {path} is missing")
    files = files_of(prefix)
    for path in files:
        # Even an empty table that HHblits could do without makes it crash.
        if not path.stat().st_size:
            raise TfpmError(f"the HH-suite database is incomplete: {path} is empty")
    if alignments == _COMPRESSED_ALIGNMENTS:
        sequences = _estimated_count(b"\n", with_ending(prefix, "_sequence.ffindex"))
    else:
        sequences = _estimated_count(b">", with_ending(prefix, "_a3m.ffdata"))
    return DatabaseFacts(name=prefix.name, sequences=sequences, stamp=stamp_of(files))


def _paths_of(prefix: Path, *tables: str) -> list[Path]:
    endings = [f"_{table}.{kind}" for table in tables for kind in ("ffdata", "ffindex")]
    return [with_ending(prefix, ending) for ending in endings]


def _alignment_tables(prefix: Path) -> tuple[str, ...]:
    """Choose the form of the alignments as HHblits does: compressed if that is whole."""
    present = set(files_of(prefix))
    if present.issuperset(_paths_of(prefix, *_COMPRESSED_ALIGNMENTS)):
        return _COMPRESSED_ALIGNMENTS
    if present.intersection(_paths_of(prefix, "a3m")):
        return _PLAIN_ALIGNMENTS
    if present.intersection(_paths_of(prefix, "ca3m")):
        return _COMPRESSED_ALIGNMENTS
    if present.intersection(_paths_of(prefix, _HMMS)):
        # HHblits opens such a database, but crashes when it first adds a hit to the profile.
        raise TfpmError(
            f"the HH-suite database {prefix} holds only HMMs, and HHblits builds a profile from "
            f"its hits' alignments: it needs {prefix.name}_a3m.ffdata and .ffindex too"
        )
    return _PLAIN_ALIGNMENTS


def _estimated_count(mark: bytes, path: Path) -> int:
    """Count a mark in a file: exactly in a small one, and from its start in a large one."""
    with path.open("rb") as file:
        sample = file.read(_BYTES_SAMPLED)
    return sample.count(mark) * path.stat().st_size // len(sample)
