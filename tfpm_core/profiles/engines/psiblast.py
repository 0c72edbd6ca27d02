"""PSSMs from PSI-BLAST, as in Nguyen 2022."""

from pathlib import Path

from tfpm_core.external import blast, mmseqs
from tfpm_core.external.programs import BLAST, Programs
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

# Most of MMseqs2's time goes on indexing the database, which it does anew for each round. So it
# makes one round at its highest sensitivity, and the shortlist is long enough to hold the distant
# homologs that only PSI-BLAST's second round will recognise.
_SHORTLIST_LENGTH = 3000
_SENSITIVITY = 7.5

_OUTPUT_OPTIONS = ("-num_threads", 1, "-out", "report", "-outfmt", 6, "-out_ascii_pssm", PROFILE)
# With unadjusted scores and loose limits, even a plain repeat such as QQQQ... hits itself.
_LOOSE_OPTIONS = ("-comp_based_stats", 0, "-evalue", 1e6, "-threshold", 1)


class PsiblastSearch(Search):
    """A fast search gives PSI-BLAST a shortlist of candidates in place of the whole database."""

    suite = BLAST
    # The PSSM is the one that the last round used, so one round alone makes none.
    rounds = Rounds(fewest=2, default=3, most=20)

    @staticmethod
    def of_sequence_alone(programs: Programs, sequence: str, folder: Path) -> str:
        (folder / QUERY).write_text(as_query(sequence))
        command = ("psiblast", "-query", QUERY, "-subject", QUERY, "-save_pssm_after_last_round")
        programs.run(*command, *_OUTPUT_OPTIONS, folder=folder)
        if not (folder / PROFILE).exists():
            programs.run(*command, *_LOOSE_OPTIONS, *_OUTPUT_OPTIONS, folder=folder)
        return read_profile(folder, "psiblast")

    def _write_shortlists(self, searcher: mmseqs.Searcher) -> None:
        searcher.find_candidates(
            BATCH, "candidates", most=_SHORTLIST_LENGTH, sensitivity=_SENSITIVITY, mask=False
        )
        searcher.run("createseqfiledb", searcher.target, "candidates", SHORTLISTS)

    def _search(self, sequence: str, shortlist: str | None, folder: Path) -> SearchResult:
        (folder / QUERY).write_text(as_query(sequence))
        if shortlist is None:
            database = blast.quoted(self.database.prefix)
            self._psiblast(folder, "-db", database, "-num_iterations", self.options.rounds)
        elif shortlist.strip():
            (folder / "shortlist.fasta").write_text(shortlist, "utf-8")
            blast.make_database(self.programs, folder, "shortlist.fasta", "shortlist")
            self._psiblast(
                folder,
                # E-values stay those of a search of the whole database.
                *("-db", "shortlist", "-dbsize", self.residues),
                # The last round only uses the matrix, so saving it sooner gives the same one.
                *("-num_iterations", self.options.rounds - 1, "-save_pssm_after_last_round"),
            )
        # With no hit, psiblast succeeds and writes nothing.
        if not (folder / PROFILE).exists():
            return SearchResult(self.of_sequence_alone(self.programs, sequence, folder), NO_HIT)
        return SearchResult(read_profile(folder, "psiblast"))

    def _psiblast(self, folder: Path, *options: object) -> None:
        self.programs.run(
            *("psiblast", "-query", QUERY, "-evalue", self.options.evalue),
            *(*options, *_OUTPUT_OPTIONS),
            folder=folder,
            timeout=self.options.timeout,
        )
