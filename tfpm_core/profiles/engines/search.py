"""What the engines share: how a search is set up, and how its result is checked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.external import mmseqs
from tfpm_core.external.programs import ProgramError, Programs, Suite
from tfpm_core.profiles.database.finding import Database
from tfpm_core.profiles.formats import parse_profile
from tfpm_core.profiles.profile import is_same_protein

NO_HIT = "no homolog found; the profile is of the sequence alone"

# The names of files in the folder of one search, and of MMseqs2's in that of a batch.
QUERY = "query.fasta"
PROFILE = "profile"
BATCH = "batch"
SHORTLISTS = "shortlists"


class Rounds(NamedTuple):
    """How many rounds an engine can search for, and how many it does unless it is told."""

    fewest: int
    default: int
    most: int


@dataclass(frozen=True)
class SearchOptions:
    """The checked arguments of `build_profiles`, with `memory` in megabytes."""

    fast: bool
    rounds: int
    evalue: float
    timeout: float
    threads: int
    memory: int


class SearchResult(NamedTuple):
    """A profile as its program wrote it, and the note that its protein's rows will carry."""

    text: str
    note: str = ""


@dataclass(frozen=True)
class Search(ABC):
    """One kind of search against one database. Each method works in a fresh `folder`."""

    suite: ClassVar[Suite]
    rounds: ClassVar[Rounds]

    programs: Programs
    database: Database
    options: SearchOptions

    def shortlists(self, sequences: Sequence[str], folder: Path) -> Sequence[mmseqs.Entry | None]:
        """Let MMseqs2 find each sequence's likely homologs. A plain search has None for each."""
        if not self.options.fast:
            return [None] * len(sequences)
        records = [f">q{index}\n{sequence}\n" for index, sequence in enumerate(sequences)]
        (folder / "batch.fasta").write_text("".join(records))
        mmseqs.make_database(self.programs, folder, "batch.fasta", BATCH)
        searcher = mmseqs.Searcher(
            self.programs,
            folder,
            target=self.database.prefix,
            residues=self.residues,
            longest_query=max(map(len, sequences)),
            threads=self.options.threads,
            megabytes=self.options.memory,
            # A batch may take as long as its searches would one by one.
            timeout=self.options.timeout * len(sequences),
        )
        self._write_shortlists(searcher)
        return searcher.entries(SHORTLISTS, len(sequences))

    def run(self, sequence: str, shortlist: mmseqs.Entry | None, folder: Path) -> SearchResult:
        """Make a sequence's profile, from its shortlist or else from the whole database.

        Raises:
            ProgramError: The program failed, or wrote anything but this sequence's whole profile.
        """
        result = self._search(sequence, shortlist.read() if shortlist else None, folder)
        check_profile(result.text, sequence, self.suite)
        return result

    @property
    def residues(self) -> int:
        """The database's size, which is known for every one that a fast search accepts."""
        assert self.database.facts.residues is not None
        return self.database.facts.residues

    @staticmethod
    @abstractmethod
    def of_sequence_alone(programs: Programs, sequence: str, folder: Path) -> str:
        """Return the profile of a sequence that has no homolog."""

    @abstractmethod
    def _write_shortlists(self, searcher: mmseqs.Searcher) -> None:
        """Turn the queries in BATCH into SHORTLISTS, in the form that `_search` reads."""

    @abstractmethod
    def _search(self, sequence: str, shortlist: str | None, folder: Path) -> SearchResult:
        """Run the program."""


def check_profile(text: str, sequence: str, suite: Suite) -> None:
    """Refuse what a program wrote, with ProgramError, unless it is the sequence's whole profile."""
    try:
        profile = parse_profile(text)
    except TfpmError as error:
        raise ProgramError(f"{suite.name} wrote an unusable file: {error}") from error
    if not is_same_protein(sequence, profile.sequence):
        raise ProgramError(f"{suite.name} wrote a profile of another sequence")


def as_query(sequence: str) -> str:
    """Write a sequence as FASTA, under an id that every program accepts."""
    return f">query\n{sequence}\n"


def read_profile(folder: Path, program: str) -> str:
    if not (folder / PROFILE).exists():
        raise ProgramError(f"{program} wrote no profile")
    return (folder / PROFILE).read_text(errors="replace")
