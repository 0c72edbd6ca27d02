"""Recognise and check a database that `makeblastdb` made."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.external import blast
from tfpm_core.external.programs import BLAST, ProgramError, Programs
from tfpm_core.io.text import read_lines
from tfpm_core.profiles.database.prefixes import files_matching, is_older, stamp_of, with_ending
from tfpm_core.records.provenance import DatabaseFacts

# A volume has an index, headers and sequences. An alias lists the volumes of a large database.
_INDEX, _HEADERS, _SEQUENCES, _ALIAS = ".pin", ".phr", ".psq", ".pal"
_MAIN_ENDINGS = (_ALIAS, _INDEX, _HEADERS, _SEQUENCES)
# Format 5 and `-parse_seqids` add these.
_OTHER_ENDINGS = ".pdb .phd .phi .pjs .pnd .pni .pog .pos .pot .ppd .ppi .psd .psi .ptf .pto"
_ENDINGS = (*_MAIN_ENDINGS, *_OTHER_ENDINGS.split())
_VOLUME_NUMBER = re.compile(r"\.\d{2,3}")

log = logging.getLogger(__name__)


class BlastDatabase(NamedTuple):
    prefix: Path
    facts: DatabaseFacts
    files: list[Path]


def prefix_meant_by(path: Path) -> Path | None:
    """Return the prefix of the whole database that `path` is the prefix, a volume or a file of.

    Raises:
        TfpmError: `path` is one of several volumes that no alias joins.
    """
    if _is_prefix(path):
        return _whole_of(path)
    if path.suffix in _ENDINGS and _is_prefix(path.with_suffix("")):
        return _whole_of(path.with_suffix(""))
    return None


def prefixes_starting_with(start: str) -> list[Path]:
    """List whole databases, for advice to a user who gave part of a name or only the folder."""
    aliases = [path.with_suffix("") for path in files_matching(start, f"*{_ALIAS}")]
    volumes = [path.with_suffix("") for path in files_matching(start, f"*{_INDEX}")]
    return aliases + [volume for volume in volumes if volume.with_suffix("") not in aliases]


def files_of(prefix: Path) -> list[Path]:
    paths = [with_ending(prefix, ending) for ending in _ENDINGS]
    return [path for path in paths if path.is_file()]


def is_nucleotide_database(prefix: Path) -> bool:
    return any(with_ending(prefix, ending).exists() for ending in (".nin", ".nal"))


def describe(programs: Programs, prefix: Path) -> BlastDatabase:
    """Check that a database is whole, and say what it holds.

    Raises:
        TfpmError: One of its files is missing or damaged.
    """
    programs.require(BLAST)
    try:
        listing = blast.list_database(programs, prefix)
    except ProgramError as error:
        raise TfpmError(f"the BLAST database {prefix} is incomplete: {error}") from error
    files = files_of(prefix)
    for volume in listing.volumes:
        for ending in (_HEADERS, _SEQUENCES):
            if not with_ending(volume, ending).is_file():
                raise TfpmError(f"the BLAST database is incomplete: {volume}{ending} is missing")
        files += files_of(volume)
    facts = DatabaseFacts(
        name=prefix.name,
        sequences=listing.sequences,
        residues=listing.residues,
        stamp=stamp_of(files, listing.text),
    )
    return BlastDatabase(prefix, facts, files)


def current_index_of(programs: Programs, fasta: Path) -> BlastDatabase | None:
    """Return the database under a FASTA's own name, unless it is damaged or may be out of date.

    Copying files changes their dates, so the numbers of sequences and residues must agree too.
    """
    if any(is_older(path, fasta) for path in files_of(fasta)):
        return None
    try:
        database = describe(programs, fasta)
    except TfpmError:
        return None
    sequences = residues = 0
    for line in read_lines(fasta):
        if line.startswith(">"):
            sequences += 1
        else:
            residues += len(line.strip())
    is_same_size = sequences == database.facts.sequences and residues == database.facts.residues
    return database if is_same_size else None


def _is_prefix(path: Path) -> bool:
    return any(with_ending(path, ending).is_file() for ending in _MAIN_ENDINGS)


def _whole_of(prefix: Path) -> Path:
    """Go from a volume such as `nr.01` to `nr`, since a search of one volume misses homologs."""
    if not _VOLUME_NUMBER.fullmatch(prefix.suffix):
        return prefix
    whole = prefix.with_suffix("")
    alias = with_ending(whole, _ALIAS)
    if alias.is_file() and prefix.name in alias.read_text(errors="replace"):
        log.warning("%s is one volume of %s, which is searched whole", prefix.name, whole)
        return whole
    # `makeblastdb` counts volumes from 00, so a lone `release.01` is a database of its own.
    numbered = files_matching(whole, f".[0-9][0-9]*{_INDEX}")
    has_first_volume = any(_is_prefix(with_ending(whole, zero)) for zero in (".00", ".000"))
    if has_first_volume and len(numbered) > 1:
        raise TfpmError(
            f"{prefix} is one of {len(numbered)} volumes, and no {alias.name} joins them; "
            "restore that file, or write it with `blastdb_aliastool`"
        )
    return prefix
