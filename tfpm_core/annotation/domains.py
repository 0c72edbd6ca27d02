"""Align the catalogue's profiles to proteins, with PyHMMER."""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyhmmer.easel import Alphabet, DigitalSequence, DigitalSequenceBlock
from pyhmmer.plan7 import Background, OptimizedProfile, OptimizedProfileBlock, Pipeline

from tfpm_core.annotation.catalogue import Profile
from tfpm_core.annotation.hmms import AMINO, WEAKEST_BITS, digitise, unpack

# E-values are those of a scan against this many profiles, about the size of the catalogue. It is
# fixed, so that a protein's row depends neither on the other proteins nor on what was searched.
SEARCH_SPACE = 300
# An alignment to a smaller share of a profile's columns is a fragment.
_LEAST_COVER = 0.55
# The filters only estimate a hit's P-value, and may be this many times too high.
_VITERBI_SLACK, _FORWARD_SLACK = 1e4, 10


class Filters(NamedTuple):
    """The highest P-values that pass HMMER's three filters, each slower than the one before."""

    ungapped: float
    viterbi: float
    forward: float


# For the few profiles that are expected to hit, if only weakly.
OPEN = Filters(0.1, 0.01, 1e-3)
# HMMER's defaults.
USUAL = Filters(0.02, 1e-3, 1e-5)
# For searches of many profiles or proteins, in which only a hit above its cut-off counts.
STRICT = Filters(0.005, 5e-5, 1e-6)


class Domain(NamedTuple):
    """A profile's alignment to a protein, from `start` to `end`, counted from 1.

    It is `confirmed` if the profile's score for the protein, all copies together, reaches the
    profile's cut-off.
    """

    name: str
    start: int
    end: int
    bits: float
    evalue: float
    confirmed: bool

    def overlaps(self, other: "Domain") -> bool:
        """Tell whether the two share over half of the shorter one."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > min(self.end - self.start, other.end - other.start) / 2


def able_to_beat(domain: Domain) -> Filters:
    """Return filters that spare the alignment of profiles that will score far below `domain`."""
    pvalue = domain.evalue / SEARCH_SPACE
    viterbi, forward = pvalue * _VITERBI_SLACK, pvalue * _FORWARD_SLACK
    return Filters(USUAL.ungapped, min(viterbi, USUAL.viterbi), min(forward, USUAL.forward))


def best_of_each_place(domains: Iterable[Domain]) -> list[Domain]:
    """Keep the best-scoring of overlapping domains, in their order along the protein."""
    kept: list[Domain] = []
    for domain in sorted(domains, key=lambda one: (-one.bits, one.name)):
        if not any(map(domain.overlaps, kept)):
            kept.append(domain)
    return sorted(kept, key=lambda one: one.start)


class Aligner(threading.local):
    """Each thread gets its own state, because a search changes its pipeline and its profiles."""

    def __init__(
        self, profiles: dict[str, Profile], originals: dict[str, OptimizedProfile]
    ) -> None:
        """The threads share `originals`, in which each profile is prepared when first needed."""
        self._profiles, self._originals = profiles, originals
        self._copies: dict[str, OptimizedProfile] = {}
        self._background = Background(AMINO)
        self._pipeline = Pipeline(AMINO, T=WEAKEST_BITS, domT=WEAKEST_BITS)

    def scan(
        self, protein: DigitalSequence, names: Iterable[str], filters: Filters
    ) -> list[Domain]:
        """Return the hits of the named profiles."""
        profiles = OptimizedProfileBlock(AMINO, map(self._profile, names))
        found = []
        for hit in self._cleared(filters).scan_seq(protein, profiles):
            profile = self._profiles[hit.name]
            for domain in hit.domains:
                aligned = domain.alignment
                columns = aligned.hmm_to - aligned.hmm_from + 1
                is_whole = columns >= _LEAST_COVER * aligned.hmm_length
                # A fragment must convince by itself, where whole copies help each other.
                confirmed = (hit.score if is_whole else domain.score) >= profile.cutoff
                if domain.score >= WEAKEST_BITS and (is_whole or confirmed):
                    place = aligned.target_from, aligned.target_to
                    evalue = domain.pvalue * SEARCH_SPACE
                    found.append(Domain(profile.name, *place, domain.score, evalue, confirmed))
        return found

    def sweep(self, sequences: Sequence[str], profiles: Iterable[Profile]) -> list[list[str]]:
        """Return for each protein the profiles that reach their cut-off, if it is short enough."""
        proteins = [digitise(sequence, str(index)) for index, sequence in enumerate(sequences)]
        blocks: dict[int, DigitalSequenceBlock[Alphabet]] = {}
        found: list[list[str]] = [[] for _ in sequences]
        for profile in profiles:
            if profile.sweep not in blocks:
                short = [protein for protein in proteins if len(protein) <= profile.sweep]
                blocks[profile.sweep] = DigitalSequenceBlock(AMINO, short)
            pipeline = self._cleared(STRICT)
            for hit in pipeline.search_hmm(self._profile(profile.name), blocks[profile.sweep]):
                if hit.score >= profile.cutoff:
                    found[int(hit.name)].append(profile.name)
        return found

    def _cleared(self, filters: Filters) -> "Pipeline[Alphabet]":
        pipeline = self._pipeline
        pipeline.clear()
        pipeline.F1, pipeline.F2, pipeline.F3 = filters
        # This filter is quick to drop a weak domain among repeats, such as those of Plasmodium.
        pipeline.bias_filter = filters != OPEN
        return pipeline

    def _profile(self, name: str) -> OptimizedProfile:
        if name not in self._copies:
            if name not in self._originals:
                hmm = unpack(name, self._profiles[name].columns)
                self._originals[name] = hmm.to_profile(self._background).to_optimized()
            self._copies[name] = self._originals[name].copy()
        return self._copies[name]
