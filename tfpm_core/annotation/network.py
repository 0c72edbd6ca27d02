"""Run the default model's network on a protein."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfpm_core.models.runtime import Graph
from tfpm_core.records.residues import UNKNOWN, encode

# The network reports domains for blocks of this many residues.
BLOCK = 8
# The code that fills the last block.
PADDING = UNKNOWN + 1

Scores = NDArray[np.float32]


class NetworkOutput(NamedTuple):
    """What the network says of one protein. All but `calls` are filled only for a TF.

    The last two are a single zero for a TF of a family in which nothing was measured.

    Attributes:
        calls: The probabilities that it binds DNA and that it is a TF.
        families: The probability of each family.
        domains: Blocks x families: the probability that a block lies in a domain of that family.
        similarities: From 0 to 1, how like each measured TF's its DNA-binding region is.
        preferences: The probability that it prefers methylated DNA, and then the share of the
            measured TFs' votes for each of the three preferences.
    """

    calls: Scores
    families: Scores
    domains: Scores
    similarities: Scores
    preferences: Scores


def network_input(sequence: str) -> NDArray[np.int32]:
    """Return the residues' codes as one row, padded to whole blocks."""
    blocks = math.ceil(len(sequence) / BLOCK)
    codes = np.full((1, blocks * BLOCK), PADDING, dtype=np.int32)
    codes[0, : len(sequence)] = encode(sequence)
    return codes


def run_network(graph: Graph, sequences: Sequence[str]) -> list[NetworkOutput]:
    """Run each protein alone, so that no other can affect its result."""
    # The steps are kept apart because ONNX Runtime releases the interpreter's lock while it runs.
    # With little Python between the runs, threads seldom wait for that lock.
    inputs = [network_input(sequence) for sequence in sequences]
    outputs = [graph.run(codes) for codes in inputs]
    return [NetworkOutput(*arrays) for arrays in outputs]
