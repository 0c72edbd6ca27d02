"""HMM profiles from HH-suite, as in Sang 2020."""

from pathlib import Path

from tfpm_core.external import mmseqs
from tfpm_core.external.programs import HHSUITE, Programs
from tfpm_core.profiles.engines.search import (
    BATCH,
    NO_HIT,
    PROFILE,
    QUERY,
    SHORTLISTS,
    Rounds,
    Search,
    SearchResult,
    as_query,
    read_profile,
)

# HH-suite cuts a query to `-maxres` less 2 residues, and still reports success.
_DEFAULT_MAXRES = 20_001
_SPARE_RESIDUES = 2
# HHblits keeps this many diverse sequences of an alignment, where hhmake would keep 100.
_DIVERSE_SEQUENCES = 1000
_HEADER_OF_ONE_SEQUENCE = "\nFILT  1 out of 1 "

# These are the defaults of `mmseqs search`, with which the bundled hmmpred's profiles were made.
_CANDIDATES = 300
_SENSITIVITY = 5.7
_EVALUE_FOR_A_PROFILE = 0.1
_A3M_FORMAT = 5


class HhblitsSearch(Search):
    """In a fast search, MMseqs2 aligns the homologs and hhmake turns them into the profile."""

    suite = HHSUITE
    rounds = Rounds(fewest=1, default=4, most=8)

    @staticmethod
    def of_sequence_alone(programs: Programs, sequence: str, folder: Path) -> str:
        return hmm_of_alignment(programs, as_query(sequence), sequence, folder)

    def _write_shortlists(self, searcher: mmseqs.Searcher) -> None:
        """Take the steps of `mmseqs search`, which cannot itself do without an index."""
        evalue = self.options.evalue
        self._find_candidates(searcher, BATCH, "candidates")
        if self.options.rounds == 1:
            searcher.align(BATCH, "candidates", "hits", "-e", evalue)
        else:
            strict = min(evalue, _EVALUE_FOR_A_PROFILE)
            searcher.align(BATCH, "candidates", "first_hits", "-e", strict, "--realign", 1)
            searcher.run(
                *("result2profile", BATCH, searcher.target, "first_hits", "profiles"),
                *("-e", strict, "--e-profile", strict),
            )
            self._find_candidates(searcher, "profiles", "more_candidates")
            searcher.run(
                *("subtractdbs", "more_candidates", "first_hits", "new_candidates"),
                *("-e", evalue, "--e-profile", strict),
            )
            searcher.align("profiles", "new_candidates", "new_hits", "-e", evalue)
            searcher.run("mergedbs", "profiles", "hits", "first_hits", "new_hits")
        searcher.run(
            *("result2msa", BATCH, searcher.target, "hits", SHORTLISTS),
            *("--msa-format-mode", _A3M_FORMAT),
        )

    @staticmethod
    def _find_candidates(searcher: mmseqs.Searcher, queries: str, result: str) -> None:
        searcher.find_candidates(
            queries, result, most=_CANDIDATES, sensitivity=_SENSITIVITY, mask=True
        )

    def _search(self, sequence: str, shortlist: str | None, folder: Path) -> SearchResult:
        if shortlist is None:
            text = self._hhblits(sequence, folder)
        else:
            a3m = shortlist or as_query(sequence)
            text = hmm_of_alignment(self.programs, a3m, sequence, folder, self.options.timeout)
        return SearchResult(text, NO_HIT if _HEADER_OF_ONE_SEQUENCE in text else "")

    def _hhblits(self, sequence: str, folder: Path) -> str:
        (folder / QUERY).write_text(as_query(sequence))
        self.programs.run(
            *("hhblits", "-i", QUERY, "-d", self.database.prefix, "-cpu", 1, "-v", 1),
            *("-n", self.options.rounds, "-e", self.options.evalue),
            *("-maxres", _maxres(len(sequence)), "-o", "report", "-ohhm", PROFILE),
            folder=folder,
            timeout=self.options.timeout,
        )
        return read_profile(folder, "hhblits")


def hmm_of_alignment(
    programs: Programs, a3m: str, query: str, folder: Path, timeout: float | None = None
) -> str:
    """Return the HMM of an alignment that starts with `query`, filtered as HHblits would."""
    (folder / "alignment.a3m").write_text(a3m, "utf-8")
    programs.run(
        *("hhmake", "-i", "alignment.a3m", "-o", PROFILE, "-v", 1),
        *("-diff", _DIVERSE_SEQUENCES, "-maxres", _maxres(len(query))),
        folder=folder,
        timeout=timeout,
    )
    return read_profile(folder, "hhmake")


def _maxres(length: int) -> int:
    return max(length + _SPARE_RESIDUES, _DEFAULT_MAXRES)
