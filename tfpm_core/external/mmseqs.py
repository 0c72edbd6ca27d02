"""The MMseqs2 commands that find homologs within a limit of memory, and its files of results."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.external.programs import ProgramError, Programs
from tfpm_core.records.protein import MAX_LENGTH

# MMseqs2's tables of words take 0.9 GB however small the database is. Up to this size, comparing
# each query with every sequence needs none of them, misses less, and is as quick.
MOST_RESIDUES_WITHOUT_AN_INDEX = 1_000_000
# That comparison has no option for the longest query, and crashes on one of over 65,535 residues.
_LONGEST_QUERY_WITHOUT_AN_INDEX = 65_000

# MMseqs2 plans by an estimate, and the rest of the job needs some memory too.
_SHARE_OF_MEMORY = 0.8
# Under this limit, the table of 6-letter words leaves too little room. That of 5 is 0.5 GB smaller.
_MEGABYTES_FOR_LONG_WORDS = 1600
_SHORT_WORD = 5
_TOO_LITTLE_MEMORY = "Cannot fit databases"
# An ungapped alignment is only a first look, so its E-value should rule nothing out.
_ANY_EVALUE = 1e12
# MMseqs2 needs room for a few letters of its own, and would cut a longer protein.
_LENGTH_OPTION = ("--max-seq-len", MAX_LENGTH + 100)


class Entry(NamedTuple):
    """Where one query's result lies in a file of MMseqs2's."""

    path: Path
    offset: int
    size: int

    def read(self) -> str:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return file.read(self.size).rstrip(b"\0").decode(errors="replace")


def make_database(programs: Programs, folder: Path, fasta: str, prefix: str) -> None:
    """Convert the file called `fasta` in `folder`. Its records get the keys 0, 1, 2... in order."""
    # Without a type, proteins made only of A, C, G, T and N would be taken for DNA.
    programs.run("mmseqs", "createdb", fasta, prefix, "--dbtype", 1, "--shuffle", 0, folder=folder)


def memory_options(megabytes: int) -> list[object]:
    """Return the options that keep `search` or `prefilter` within a job's memory."""
    # Rounding up avoids a limit of 0, which would mean no limit.
    share = math.ceil(megabytes * _SHARE_OF_MEMORY)
    options: list[object] = ["--split-memory-limit", f"{share}M"]
    if megabytes < _MEGABYTES_FOR_LONG_WORDS:
        options += ["-k", _SHORT_WORD]
    return options


@dataclass(frozen=True)
class Searcher:
    """Runs the steps of a search against one database. Queries and results are named in `folder`.

    Attributes:
        target: The database's prefix.
        residues: Its size.
        longest_query: The residues of the longest query.
        megabytes: The memory that a step may take. A larger database is searched in pieces.
        timeout: The seconds that a step may take.
    """

    programs: Programs
    folder: Path
    target: Path
    residues: int
    longest_query: int
    threads: int
    megabytes: int
    timeout: float

    def run(self, *words: object) -> None:
        self.programs.run(
            "mmseqs", *words, folder=self.folder, threads=self.threads, timeout=self.timeout
        )

    def find_candidates(
        self, queries: str, result: str, *, most: int, sensitivity: float, mask: bool
    ) -> None:
        """List for each query the `most` sequences that have the best alignments without gaps.

        Args:
            sensitivity: MMseqs2's `-s`, from 1 to 7.5.
            mask: Whether to ignore the database's stretches of low complexity.

        Raises:
            TfpmError: Not even a piece of the database fits in the memory.
        """
        common = (queries, self.target, result, "--max-seqs", most)
        is_small = self.residues <= MOST_RESIDUES_WITHOUT_AN_INDEX
        if is_small and self.longest_query <= _LONGEST_QUERY_WITHOUT_AN_INDEX:
            self.run("ungappedprefilter", *common, "-e", _ANY_EVALUE)
            return
        options = ("-s", sensitivity, "--mask", int(mask), *memory_options(self.megabytes))
        try:
            self.run("prefilter", *common, *options, *_LENGTH_OPTION)
        except ProgramError as error:
            if _TOO_LITTLE_MEMORY not in str(error):
                raise
            raise TfpmError(
                f"MMseqs2 cannot search this database in {self.megabytes:,} MB: give the job more "
                "memory and say so with --memory, or search without --fast"
            ) from error

    def align(self, queries: str, candidates: str, result: str, *options: object) -> None:
        """Align each query with its candidates, and keep the alignments themselves."""
        self.run(
            *("align", queries, self.target, candidates, result),
            *("-a", 1, "--alignment-mode", 2, *_LENGTH_OPTION, *options),
        )

    def entries(self, result: str, count: int) -> list[Entry]:
        """Find the result of each of the `count` queries, in their order.

        MMseqs2 may leave out a query that found nothing, which then gets an empty entry.
        """
        entry_of_key = {}
        pieces = self._pieces_of(result)
        for line in (self.folder / f"{result}.index").read_text().splitlines():
            key, offset, size = map(int, line.split())
            piece = next(piece for piece in reversed(pieces) if piece.offset <= offset)
            entry_of_key[key] = Entry(piece.path, offset - piece.offset, size)
        empty = Entry(Path(os.devnull), offset=0, size=0)
        return [entry_of_key.get(key, empty) for key in range(count)]

    def _pieces_of(self, result: str) -> list[Entry]:
        """List a result's files. There may be one a thread, and offsets then run through all."""
        paths = [self.folder / result]
        if not paths[0].exists():
            paths = [self.folder / f"{result}.{thread}" for thread in range(self.threads)]
        pieces = []
        offset = 0
        for path in filter(Path.exists, paths):
            pieces.append(Entry(path, offset, path.stat().st_size))
            offset += path.stat().st_size
        return pieces
