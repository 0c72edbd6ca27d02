"""The alignment scores of all pairs in a set of proteins, or between two sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, map_in_order, with_progress
from tfpm_core.homology.alignment import Bits, RawScores, Targets, lengths_of, significance
from tfpm_core.records.arrays import Indices

# The scores of all pairs take two bytes each: 1.8 GB at this size, and about an hour of a core.
MOST_PROTEINS = 30_000

# Scores are turned into floats this many rows at a time, which keeps memory flat.
_ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class AllPairs:
    """The scores of every protein in a set with every other.

    Attributes:
        sequences: The distinct sequences, shortest first.
        scores: Their raw scores, as a square matrix.
        places: For each protein of the set, its sequence's place among those.
    """

    sequences: list[str]
    lengths: Indices
    scores: RawScores
    places: Indices

    def take(self, rows: Indices) -> "AllPairs":
        """Return the same for only these proteins. The matrix is shared, not copied."""
        return replace(self, places=self.places[rows])

    def significance_to(self, targets: "AllPairs") -> Iterator[tuple[slice, Bits]]:
        """Yield a few of these proteins' rows at a time, against another part of the same set."""
        for start in range(0, len(self.places), _ROWS_AT_A_TIME):
            rows = slice(start, start + _ROWS_AT_A_TIME)
            queries = self.places[rows]
            scores = self.scores[queries].take(targets.places, axis=1)
            yield rows, significance(scores, self.lengths[queries], self.lengths[targets.places])


def align_all_pairs(sequences: Sequence[str], work: Work) -> AllPairs:
    """Align each distinct sequence with each other.

    Raises:
        TfpmError: There are more than MOST_PROTEINS of them.
    """
    # PyOpal is quickest with the longer sequence as the query.
    distinct = sorted(dict.fromkeys(sequences), key=len)
    if len(distinct) > MOST_PROTEINS:
        raise TfpmError(
            f"homologs are found among up to {MOST_PROTEINS:,} distinct proteins, and there are "
            f"{len(distinct):,}: use fewer, or give --classifier xgboost and --no-group-homologs"
        )
    targets = Targets(distinct)
    scores = np.zeros((len(distinct), len(distinct)), dtype=np.uint16)

    def align_with_shorter(index: int) -> None:
        row = targets.scores(distinct[index], count=index + 1)
        scores[index, : index + 1] = scores[: index + 1, index] = row

    # In a shuffled order the pace is even, so that the time left can be told.
    order = np.random.default_rng(0).permutation(len(distinct)).tolist()
    aligned = map_in_order(align_with_shorter, order, work.threads)
    for _ in with_progress(aligned, "proteins aligned", work.progress, len(distinct)):
        pass

    place_of = {sequence: place for place, sequence in enumerate(distinct)}
    places = np.array([place_of[sequence] for sequence in sequences], dtype=np.intp)
    return AllPairs(distinct, lengths_of(distinct), scores, places)
