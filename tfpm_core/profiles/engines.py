"""The command lines that make one protein's profile, and shortlists for a batch."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfpm_core.external.programs import ProgramError, Programs
from tfpm_core.profiles.database import (
    Database,
    make_blast_database,
    make_mmseqs_database,
    quoted_for_blast,
)
from tfpm_core.records.choices import Engine

DEFAULT_ROUNDS = {"psiblast": 3, "hhblits": 4}
NO_HIT = "no homolog found; the profile is of the sequence alone"
_PSSM_OUTPUT = ("-num_threads", 1, "-out", "report", "-out_ascii_pssm", "profile")


@dataclass(frozen=True)
class Search:
    """One kind of search. Each method works in a fresh `folder` and returns the program's text."""

    programs: Programs
    engine: Engine
    database: Database
    rounds: int
    evalue: float
    timeout: float

    def profile(self, sequence: str, folder: Path, shortlist: Path | None) -> tuple[str, str]:
        """Return a profile and a note, from the whole database or from a shortlist."""
        write_query(sequence, folder)
        if self.engine == "psiblast":
            self._psiblast(folder, shortlist)
            if not (folder / "profile").exists():
                return lone_pssm(self.programs, folder), NO_HIT
            return (folder / "profile").read_text(), ""
        if shortlist:
            text = hhmake(self.programs, folder, shortlist, len(sequence), self.timeout)
        else:
            text = self._hhblits(folder, len(sequence))
        return text, NO_HIT if "\nFILT  1 out of 1 " in text else ""

    def _psiblast(self, folder: Path, shortlist: Path | None) -> None:
        if not shortlist:
            options: list[object] = ["-db", quoted_for_blast(self.database.prefix)]
            options += ["-num_iterations", self.rounds]
        elif ">" in shortlist.read_text():
            shutil.move(shortlist, folder / "shortlist.fasta")
            make_blast_database(self.programs, folder, "shortlist.fasta", "shortlist")
            # the full size keeps E-values; the last round only uses the matrix, so it is left out
            options = ["-db", "shortlist", "-dbsize", self.database.description["residues"]]
            options += ["-num_iterations", self.rounds - 1, "-save_pssm_after_last_round"]
        else:
            return
        command = ("psiblast", "-query", "query.fasta", "-evalue", self.evalue, "-outfmt", 6)
        self.programs.run(*command, *options, *_PSSM_OUTPUT, folder=folder, timeout=self.timeout)

    def _hhblits(self, folder: Path, length: int) -> str:
        self.programs.run(
            *("hhblits", "-i", "query.fasta", "-d", self.database.prefix, "-n", self.rounds),
            *("-e", self.evalue, "-cpu", 1, "-v", 1, "-maxres", max(length + 2, 20_001)),
            *("-o", "report", "-ohhm", "profile"),
            folder=folder,
            timeout=self.timeout,
        )
        return _read_result(folder, "hhblits")

    def shortlists(self, sequences: Sequence[str], folder: Path, threads: int) -> list[Path]:
        """Search a batch with MMseqs2: homologs as FASTA for psiblast, or as A3M for hhmake."""

        def mmseqs(*words: object) -> None:
            # a batch may take as long as its searches would one by one
            timeout = self.timeout * len(sequences)
            self.programs.run("mmseqs", *words, folder=folder, threads=threads, timeout=timeout)

        (folder / "batch.fasta").write_text(
            "".join(f">q{index}\n{sequence}\n" for index, sequence in enumerate(sequences))
        )
        make_mmseqs_database(self.programs, folder, "batch.fasta", "batch")
        target = self.database.prefix
        search = ("search", "batch", target, "hits", "tmp", "--max-seq-len", 100_100)
        if self.engine == "psiblast":
            mmseqs(
                *search, "--num-iterations", 2, "-e", 10, "--e-profile", 0.001, "--max-seqs", 500
            )
            mmseqs("createseqfiledb", target, "hits", "lists")
        else:
            mmseqs(*search, "--num-iterations", min(self.rounds, 2), "-a", "-e", self.evalue)
            mmseqs("result2msa", "batch", target, "hits", "lists", "--msa-format-mode", 5)
        (folder / "unpacked").mkdir()
        mmseqs("unpackdb", "lists", "unpacked", "--unpack-name-mode", 0)
        paths = [folder / "unpacked" / str(index) for index in range(len(sequences))]
        for path in paths:
            path.touch()
        return paths


def write_query(sequence: str, folder: Path) -> Path:
    (folder / "query.fasta").write_text(f">query\n{sequence}\n")
    return folder / "query.fasta"


def _read_result(folder: Path, program: str) -> str:
    if not (folder / "profile").exists():
        raise ProgramError(f"{program} wrote no profile")
    return (folder / "profile").read_text(errors="replace")


def lone_pssm(programs: Programs, folder: Path) -> str:
    """Return the PSSM of the folder's query aligned with itself."""
    # unadjusted scores and a loose limit, so that even a plain repeat hits itself
    for options in ((), ("-comp_based_stats", 0, "-evalue", 1e6, "-threshold", 1)):
        programs.run(
            *("psiblast", "-query", "query.fasta", "-subject", "query.fasta", *options),
            *("-save_pssm_after_last_round", *_PSSM_OUTPUT),
            folder=folder,
        )
        if (folder / "profile").exists():
            break
    return _read_result(folder, "psiblast")


def hhmake(
    programs: Programs, folder: Path, alignment: Path, length: int, timeout: float | None = None
) -> str:
    """Return the HMM of an A3M alignment, filtered as HHblits filters its own."""
    options = ("-diff", 1000, "-maxres", max(length + 2, 20_001), "-v", 1, "-o", "profile")
    programs.run("hhmake", "-i", alignment.absolute(), *options, folder=folder, timeout=timeout)
    return _read_result(folder, "hhmake")
