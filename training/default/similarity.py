"""How alike a DNA-binding region is to those of the TFs with a measured methylation preference.

Each measured region is cut into segments. A segment scores its best gapless BLOSUM62 match in the
query's region, so insertions between segments and reordered zinc fingers cost nothing.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import tensorflow as tf
from Bio.Align import substitution_matrices
from numpy.typing import NDArray

from tfpm_core.annotation.network import BLOCK
from tfpm_core.records.residues import AMINO_ACIDS, UNKNOWN
from training.default.network import Tensor

SEGMENT = 16
MOST_BLOCKS = 16
CHANCE_SCORE = 12


def region_codes(codes: Tensor, evidence: Tensor) -> Tensor:
    """Return the residues of the blocks with most evidence of a DNA-binding domain, in order."""
    # a domain's flanks touch DNA too, as the arm of a homeodomain does
    padded = tf.pad(evidence, [[1, 1]])
    evidence = tf.maximum(evidence, tf.maximum(padded[2:], padded[:-2]) / 2)
    strong = tf.reduce_sum(tf.cast(evidence >= 0.3 * tf.reduce_max(evidence), tf.int32))
    chosen = tf.math.top_k(evidence, tf.minimum(strong, MOST_BLOCKS)).indices
    blocks = -tf.math.top_k(-chosen, tf.size(chosen)).values
    return tf.reshape(tf.gather(tf.reshape(codes, (-1, BLOCK)), blocks), (-1,))


class Neighbours:
    """Similarity from 0 to 1 between a region and each measured region."""

    def __init__(self, regions: Sequence[NDArray[np.int32]]) -> None:
        blosum = substitution_matrices.load("BLOSUM62")
        scores = np.pad([[blosum[a][b] for b in AMINO_ACIDS] for a in AMINO_ACIDS], (0, 2))
        segments, owners = [], []
        for owner, region in enumerate(regions):
            region = np.pad(region, (0, max(SEGMENT - len(region), 0)), constant_values=UNKNOWN)
            for start in [*range(0, len(region) - SEGMENT, SEGMENT), len(region) - SEGMENT]:
                segments.append(region[start : start + SEGMENT])
                owners.append(owner)
        residues = np.array(segments)
        # raised to zero or more, a segment's scores still add up within a byte
        self.floor = scores.min()
        self.tables = (scores - self.floor)[residues].transpose(1, 2, 0).astype(np.uint8)
        above_chance = np.maximum(scores[residues, residues].sum(axis=1) - CHANCE_SCORE, 1)
        self.weights = (1 / np.bincount(owners, above_chance)[owners]).astype(np.float32)
        self.ends = np.cumsum(np.bincount(owners))

    def similarities(self, region: Tensor) -> Tensor:
        margins = [[SEGMENT // 2 - 1, SEGMENT // 2]]
        padded = tf.pad(region, margins, constant_values=UNKNOWN)
        columns = (
            tf.gather(table, padded[at : at + 1 - SEGMENT or None])
            for at, table in enumerate(self.tables)
        )
        best = tf.cast(tf.reduce_max(reduce(tf.add, columns), axis=0), tf.float32)
        best += float(SEGMENT * self.floor)
        totals = tf.gather(tf.cumsum(tf.nn.relu(best - CHANCE_SCORE) * self.weights), self.ends - 1)
        return totals - tf.concat([[0.0], totals[:-1]], axis=0)
