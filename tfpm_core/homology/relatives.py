"""The rules that make two proteins near-copies or homologs, and the groups that they link."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfpm_core.homology.alignment import RawScores, Targets, lengths_of, self_scores, significance
from tfpm_core.homology.comparison import AllPairs
from tfpm_core.records.arrays import Indices

# A pair is related only if a search of the whole set would give it at most this E-value.
_LARGEST_E_VALUE = 0.05

# A near-copy has this share of the score that the shorter protein has with itself. That takes about
# 85% identity over all of it, so fragments, tagged constructs and most isoforms count.
_SHARE_OF_NEAR_COPY = 0.8
# Isoforms that share a smaller part are homologs, if that part gives this share of the score.
_SHARE_OF_ISOFORM = 0.3

# Other homologs have 30% identity over half of the shorter one's length. These allow some slack,
# because programs differ in where they put gaps and where they end an alignment.
_IDENTITY = 0.29
_COVERAGE = 0.47
# Such an alignment scores at least this much for each residue of the shorter protein.
_LEAST_SCORE_A_RESIDUE = 0.2
# Between longer proteins it is far from borderline. One that is borderline there runs through
# stretches of low complexity, which would chain most eukaryotic TFs into one group. So over
# these lengths of the shorter protein, the bits that a pair needs rise by this many.
_LENGTHS = (130, 210)
_EXTRA_BITS = (0, 12)
# Chance gives a reversed sequence up to this many bits. Any more come from repeats, such as a tag
# of histidines, and are taken off.
_BITS_BY_CHANCE = 5
# Tracing back an alignment of more pairs of residues would take over 300 MB.
_MOST_PAIRS_TRACED = 25_000_000


class Groups(NamedTuple):
    """Each protein's number under three ever looser rules. A chain of relatives shares one."""

    identical: Indices
    near_copies: Indices
    homologs: Indices


class RelativeFinder:
    """Tells which of a set of sequences, the targets, are relatives of a query."""

    def __init__(self, sequences: list[str]) -> None:
        self.targets = Targets(sequences)
        self.self_scores = self_scores(sequences)
        self.least_bits = math.log2(max(len(sequences), 1) / _LARGEST_E_VALUE)

    def hits(self, query: str, scores: RawScores) -> "Hits":
        """Judge the query's raw `scores` with all the targets, or with only the first of them."""
        return Hits(self, query, scores)


class Hits:
    """One query's alignments with the targets.

    Attributes:
        is_near_copy: For each target, whether it is a near-copy of the query.
        candidates: The targets that may be homologs, the best first. Near-copies are among them.
    """

    def __init__(self, finder: RelativeFinder, query: str, scores: RawScores) -> None:
        self._finder, self._query = finder, query
        lengths = finder.targets.lengths[: len(scores)]
        self._shorter = np.minimum(lengths, len(query))
        (bits,) = finder.targets.significance(query, scores)
        self._spare_bits = bits - finder.least_bits
        self._spare_bits -= np.interp(self._shorter, _LENGTHS, _EXTRA_BITS)
        best_possible = np.minimum(finder.self_scores[: len(scores)], self_scores([query]))
        self._share_of_best = scores / np.maximum(best_possible, 1)

        is_candidate = (self._spare_bits >= 0) & (scores >= _LEAST_SCORE_A_RESIDUE * self._shorter)
        self.is_near_copy = is_candidate & (self._share_of_best >= _SHARE_OF_NEAR_COPY)
        places = np.flatnonzero(is_candidate)
        self.candidates: list[int] = places[np.argsort(-bits[places], kind="stable")].tolist()

    def is_homolog(self, candidate: int) -> bool:
        """Decide about one of the candidates. This aligns it again, so ask only if it matters."""
        if self.is_near_copy[candidate]:
            return True
        targets = self._finder.targets
        length = targets.lengths[[candidate]]
        backwards = np.array([[targets.reversed_score(self._query, candidate)]])
        bits_of_repeats = significance(backwards, lengths_of([self._query]), length).item()
        if bits_of_repeats - _BITS_BY_CHANCE > self._spare_bits[candidate]:
            return False
        if self._share_of_best[candidate] >= _SHARE_OF_ISOFORM:
            return True
        if len(self._query) * length.item() > _MOST_PAIRS_TRACED:
            return True
        stretch = int(_COVERAGE * self._shorter[candidate])
        return _best_identity(targets.identities(self._query, candidate), stretch) >= _IDENTITY


def _best_identity(identities: NDArray[np.bool_], stretch: int) -> float:
    """Return the highest share of identical residues in any `stretch` columns of an alignment."""
    if len(identities) < stretch:
        return 0
    return float(np.convolve(identities, np.ones(stretch), "valid").max() / stretch)


def identical_groups(items: Iterable[Hashable]) -> Indices:
    """Number the distinct items in the order in which they first appear.

    >>> identical_groups("abab").tolist()
    [0, 1, 0, 1]
    """
    number_of: dict[Hashable, int] = {}
    return np.array([number_of.setdefault(item, len(number_of)) for item in items], dtype=np.intp)


def find_groups(pairs: AllPairs) -> Groups:
    """Group a set's proteins by each rule."""
    finder = RelativeFinder(pairs.sequences)
    near_copies = np.arange(len(pairs.sequences))
    homologs = near_copies.copy()
    for index, sequence in enumerate(pairs.sequences):
        hits = finder.hits(sequence, pairs.scores[index, :index])
        for earlier in hits.candidates:
            if hits.is_near_copy[earlier] and near_copies[earlier] != near_copies[index]:
                near_copies[near_copies == near_copies[earlier]] = near_copies[index]
            if homologs[earlier] != homologs[index] and hits.is_homolog(earlier):
                homologs[homologs == homologs[earlier]] = homologs[index]
    return Groups(
        identical=identical_groups(pairs.places.tolist()),
        near_copies=identical_groups(near_copies[pairs.places].tolist()),
        homologs=identical_groups(homologs[pairs.places].tolist()),
    )
