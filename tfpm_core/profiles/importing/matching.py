"""Match imported files to records by their sequences, and explain a record that has no match."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tfpm_core.errors import some_of
from tfpm_core.profiles.archive import ArchiveWriter
from tfpm_core.profiles.profile import Profile, is_same_protein
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.protein import Protein
from tfpm_core.records.residues import AMINO_ACIDS

# A file that starts with this many of a record's residues was surely meant for that record.
_RESIDUES_KEPT = 30
_STANDARD_RESIDUES = frozenset(AMINO_ACIDS)
_END_OF_A_NAME = re.compile(r"[._]|$")


class Imported(NamedTuple):
    """A profile, and the note that its rows will carry."""

    profile: Profile
    note: str = ""


class _Unused(NamedTuple):
    """A file that served no record: why, and enough of it to tell which it was meant for."""

    cause: str
    rows: int = 0
    first_residues: str = ""


class Matcher:
    """Gives each distinct sequence the first profile that is its own, and archives it.

    Attributes:
        waiting: The first record of each sequence that has no profile yet.
        kinds: The kinds of the profiles that matched a record.
    """

    def __init__(self, records: Sequence[Protein], archive: ArchiveWriter) -> None:
        usable = [record for record in records if not record.skipped]
        self.waiting: dict[str, Protein] = {}
        for record in usable:
            self.waiting.setdefault(record.sequence, record)
        self.kinds: set[ProfileKind] = set()
        self._archive = archive
        self._sequences = set(self.waiting)
        self._record_of_name = {str(record.number): record for record in usable}
        self._record_of_name |= {record.id: record for record in usable}
        self._unused: dict[Path, _Unused] = {}
        # Programs rewrite non-standard letters, so these sequences may have no exact match.
        self._unusual_of_length: dict[int, list[str]] = defaultdict(list)
        for sequence in self.waiting:
            if not _STANDARD_RESIDUES.issuperset(sequence):
                self._unusual_of_length[len(sequence)].append(sequence)
        self._near_matches: dict[str, Imported] = {}

    def offer(self, path: Path, imported: Imported) -> None:
        """Use a file's profile for each record that it fits. See also `accept_near_matches`."""
        profile = imported.profile
        is_exact = profile.sequence in self._sequences
        near = self._unusual_sequences_that_fit(profile.sequence)
        if is_exact:
            self.give(profile.sequence, imported)
            # One record's own profile serves another only where the file's name says so.
            named = self._record_named_by(path) if near else None
            near = [sequence for sequence in near if named and sequence == named.sequence]
        for sequence in near:
            self._near_matches.setdefault(sequence, imported)
        if is_exact or near:
            self.kinds.add(profile.kind)
        else:
            self._unused[path] = _Unused(
                cause="the profile is of another sequence",
                rows=len(profile.sequence),
                first_residues=profile.sequence[:_RESIDUES_KEPT],
            )

    def accept_near_matches(self) -> None:
        """Use the profiles that differ in non-standard letters, where no exact one has come."""
        for sequence, imported in self._near_matches.items():
            self.give(sequence, imported)

    def knows(self, written: str) -> bool:
        """Tell whether the sequence that a file has is that of any record."""
        return written in self._sequences or bool(self._unusual_sequences_that_fit(written))

    def waiting_for(self, written: str) -> list[str]:
        """List the waiting sequences that a profile of the sequence `written` would serve."""
        if written in self._sequences:
            fitting = [written]
        else:
            fitting = self._unusual_sequences_that_fit(written)
        return [sequence for sequence in fitting if sequence in self.waiting]

    def give(self, sequence: str, imported: Imported) -> None:
        if self.waiting.pop(sequence, None):
            self._archive.add(sequence, imported.profile, imported.note)

    def set_aside(self, path: Path, cause: str) -> None:
        """Remember why a file could not be used, in case a record turns out to need it."""
        self._unused[path] = _Unused(cause)

    def without_a_hit(self, empty_files: Sequence[Path]) -> list[Protein]:
        """Return the waiting records that have an empty file, and no unusable one beside it."""
        with_unusable_file = {self._record_named_by(path) for path in self._unused}
        with_empty_file = dict.fromkeys(self._record_named_by(path) for path in empty_files)
        for path in empty_files:
            if not self._record_named_by(path):
                self.set_aside(path, "it is empty, and not named by a record's number or id")
        return [
            record
            for record in with_empty_file
            if record and record.sequence in self.waiting and record not in with_unusable_file
        ]

    def why_missing(self, record: Protein) -> str:
        """Name a record, and what is wrong with the file that was probably meant for it."""
        name = f"{record.id} (record {record.number})"
        length = len(record.sequence)
        for path, file in self._unused.items():
            if 0 < file.rows < length and record.sequence.startswith(file.first_residues):
                return (
                    f"{name}: {path.name} is cut short, with {file.rows} rows for {length} residues"
                )
        own_files = [path for path in self._unused if self._record_named_by(path) == record]
        suspects = own_files or list(self._unused)
        causes = [f"{path.name}: {self._unused[path].cause}" for path in suspects]
        return f"{name}: {some_of(causes, shown=2)}" if causes else name

    def _unusual_sequences_that_fit(self, written: str) -> list[str]:
        candidates = self._unusual_of_length.get(len(written), [])
        return [sequence for sequence in candidates if is_same_protein(sequence, written)]

    def _record_named_by(self, path: Path) -> Protein | None:
        """Find the record whose id or number starts a file's name: the longest, if several do."""
        ends = [found.start() for found in _END_OF_A_NAME.finditer(path.name)]
        for end in reversed(ends):
            if record := self._record_of_name.get(path.name[:end]):
                return record
        return None
