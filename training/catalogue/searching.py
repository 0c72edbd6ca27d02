"""Search a set of proteins with a profile, and remember the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyhmmer.easel import DigitalSequenceBlock
from pyhmmer.plan7 import HMM, Pipeline

from tfpm_core.annotation.hmms import AMINO, digitise, pack
from training.catalogue.cache import cached, key_of
from training.catalogue.pool import Candidate

# Weaker hits decide nothing here.
_LOWEST_BITS = 10


class Hit(NamedTuple):
    """A domain in the protein of this index, from `start` up to `end`, counted from 0."""

    protein: int
    start: int
    end: int
    bits: float
    protein_bits: float
    pvalue: float
    # The numbers of the profile's columns before and after the aligned ones.
    columns_before: int
    columns_after: int

    def overlaps(self, other: "Hit") -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > min(self.end - self.start, other.end - other.start) / 2


class Targets:
    """Proteins to search. Only hits in those whose names are `allowed` are returned."""

    def __init__(self, proteins: Sequence[Candidate], allowed: set[str], work: Path) -> None:
        self.proteins, self._work = proteins, work
        self.allowed = {index for index, one in enumerate(proteins) if one.name in allowed}
        sequences = [protein.sequence for protein in proteins]
        self._key = key_of(sequences, _LOWEST_BITS)
        numbered = (digitise(text, str(index)) for index, text in enumerate(sequences))
        self._block = DigitalSequenceBlock(AMINO, numbered)

    def search(self, hmm: HMM) -> list[Hit]:
        key = key_of(self._key, pack(hmm))
        hits = cached(self._work, key, list[Hit], lambda: self._search(hmm))
        return [hit for hit in hits if hit.protein in self.allowed]

    def _search(self, hmm: HMM) -> list[Hit]:
        found = []
        for hit in Pipeline(AMINO, T=_LOWEST_BITS, domT=_LOWEST_BITS).search_hmm(hmm, self._block):
            for domain in hit.domains.reported:
                aligned = domain.alignment
                place = int(hit.name), aligned.target_from - 1, aligned.target_to
                scores = domain.score, hit.score, domain.pvalue
                found.append(Hit(*place, *scores, aligned.hmm_from - 1, hmm.M - aligned.hmm_to))
        return sorted(found)
