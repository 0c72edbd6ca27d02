"""Exact local alignments (Smith-Waterman) by PyOpal, with the scores that `blastp` uses.

Unlike a search with seeds, this misses no pair, and takes no longer for a set of close relatives.
"""

import math
import re
from collections.abc import Sequence

import numpy as np
import pyopal
from numpy.typing import NDArray

from tfpm_core.records.residues import AMINO_ACIDS, encode

RawScores = NDArray[np.uint16]
Bits = NDArray[np.float32]

# blastp's default gap costs are 11 to open and 1 a residue. PyOpal counts the first residue as
# part of the opening.
_ALIGNER = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
# BLAST's constants for these costs, which turn a raw score into bits.
_LAMBDA = 0.267
_K = 0.041
# Only a pair of giants scores more, and for them the exact figure does not matter.
_HIGHEST_SCORE = np.iinfo(np.uint16).max

_NON_STANDARD = re.compile(f"[^{AMINO_ACIDS}]")
_SCORE_WITH_ITSELF = np.array([*(_ALIGNER.scoring_matrix[a, a] for a in AMINO_ACIDS), 0])


class Targets:
    """Sequences that queries are aligned to. Several threads may share them."""

    def __init__(self, sequences: Sequence[str]) -> None:
        self.lengths = lengths_of(sequences)
        self._database = pyopal.Database(map(_standard, sequences))

    def scores(self, query: str, count: int | None = None) -> RawScores:
        """Return the query's raw score with each target, or with only the first `count`."""
        count = len(self.lengths) if count is None else count
        results = _ALIGNER.align(_standard(query), self._database, overflow="simple", end=count)
        return np.minimum([result.score for result in results], _HIGHEST_SCORE).astype(np.uint16)

    def significance(self, query: str, scores: RawScores) -> Bits:
        """Return the `significance` of a query's `scores`, as one row."""
        return significance(scores[np.newaxis], lengths_of([query]), self.lengths[: len(scores)])

    def reversed_score(self, query: str, target: int) -> int:
        """Return the score with a target read backwards, which composition alone would give."""
        (result,) = _ALIGNER.align(_standard(query)[::-1], self._database.extract([target]))
        return result.score

    def identities(self, query: str, target: int) -> NDArray[np.bool_]:
        """Return for each column of the alignment whether its two residues are the same.

        This takes about 12 bytes for each pair of residues in the two sequences.
        """
        (result,) = _ALIGNER.align(_standard(query), self._database.extract([target]), mode="full")
        return np.array([column == "M" for column in result.alignment], dtype=bool)


def lengths_of(sequences: Sequence[str]) -> NDArray[np.intp]:
    return np.array([len(sequence) for sequence in sequences], dtype=np.intp)


def self_scores(sequences: Sequence[str]) -> NDArray[np.float64]:
    """Return the raw score that each sequence would have with a copy of itself."""
    totals = [_SCORE_WITH_ITSELF[encode(sequence)].sum() for sequence in sequences]
    return np.asarray(np.minimum(totals, _HIGHEST_SCORE), dtype=np.float64)


def significance(
    scores: RawScores, query_lengths: NDArray[np.intp], target_lengths: NDArray[np.intp]
) -> Bits:
    """Return -log2 of the chance that unrelated proteins score so high, as queries x targets."""
    bits = (np.float32(_LAMBDA) * scores - np.float32(math.log(_K))) / np.float32(math.log(2))
    bits -= np.log2(query_lengths, dtype=np.float32)[:, np.newaxis]
    bits -= np.log2(target_lengths, dtype=np.float32)
    return np.asarray(bits, dtype=np.float32)


def _standard(sequence: str) -> str:
    return _NON_STANDARD.sub("X", sequence)
