"""What a protein's best hits among labelled proteins say of its own label."""

import numpy as np
from numpy.typing import NDArray

from tfpm_core.homology.alignment import Bits
from tfpm_core.records.arrays import Labels

# One column compares each class's best hit, and the other the mean of its best three.
HITS_AVERAGED = (1, 3)
# This is what a hit that is ruled out scores. It lies far below chance.
NO_HIT = -10.0

# Evidence fades over about this many bits around the level of chance.
_SOFTNESS = 2
# Beyond this many bits above chance, more bits add less and less.
_SATURATION = 5


def homology_evidence(bits: Bits, labels: Labels) -> NDArray[np.float64]:
    """Return how much better each query's hits to positives are than its hits to negatives.

    Args:
        bits: Queries x labelled proteins, from `significance`.
        labels: The labelled proteins' labels.
    """
    return _strengths(bits[:, labels]) - _strengths(bits[:, ~labels])


def nearest_label(bits: Bits, labels: Labels) -> NDArray[np.float64]:
    """Return the bits by which each query's best hit beats chance, negated if that is a negative.

    This is what a user gets from a BLAST search. A query with no such hit scores 0.
    """
    above_chance = np.maximum(bits.max(axis=1) - np.log2(len(labels)), 0)
    return np.asarray(
        np.where(labels[bits.argmax(axis=1)], above_chance, -above_chance), np.float64
    )


def _strengths(bits: Bits) -> NDArray[np.float64]:
    """Return the strength of each query's hits to one class, for each of HITS_AVERAGED."""
    members = bits.shape[1]
    most = min(max(HITS_AVERAGED), members)
    best_first = -np.sort(np.partition(-bits, most - 1, axis=1)[:, :most], axis=1)
    means = np.column_stack([best_first[:, :count].mean(axis=1) for count in HITS_AVERAGED])

    # A larger class gives better hits by chance alone.
    above_chance = means.astype(np.float64) - np.log2(members)
    softened = _SOFTNESS * np.logaddexp(0, above_chance / _SOFTNESS)
    return np.asarray(np.log1p(softened / _SATURATION))
