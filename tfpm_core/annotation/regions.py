"""Where a TF binds DNA: as the network proposes it, and as the aligned domains place it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from tfpm_core.annotation.confirming import Proposal
from tfpm_core.annotation.domains import Domain
from tfpm_core.annotation.network import BLOCK, Scores

# A family is proposed for the blocks that have this probability of lying in its domain.
_PROPOSING_EVIDENCE = 0.3
# A block belongs to a region if it has this share of the best block's evidence.
_SHARE_OF_BEST_EVIDENCE = 0.3
# A gap of this many residues is bridged, which joins zinc fingers or the halves of a POU domain.
_LONGEST_GAP = 48
# A region of fewer blocks gets one more on each side.
_FEWEST_BLOCKS = 3


class Region(NamedTuple):
    """The first and last residue of a region, counted from 1."""

    start: int
    end: int


def proposals_of(families: Sequence[str], evidence: Scores) -> list[Proposal]:
    """Read the network's `domains` output, whose columns are `families`."""
    proposed = evidence >= _PROPOSING_EVIDENCE
    proposals = []
    for column in np.flatnonzero(proposed.any(axis=0)).tolist():
        blocks = np.flatnonzero(proposed[:, column]).tolist()
        proposals.append(
            Proposal(families[column], blocks[0] * BLOCK + 1, (blocks[-1] + 1) * BLOCK)
        )
    return proposals


def aligned_region(binding: Sequence[Domain], defining: Collection[str]) -> Region:
    """Return the best run of DNA-binding domains that has one of the `defining` ones."""
    runs: list[list[Domain]] = []
    for domain in binding:
        if runs and domain.start - runs[-1][-1].end - 1 <= _LONGEST_GAP:
            runs[-1].append(domain)
        else:
            runs.append([domain])

    def merit(run: list[Domain]) -> tuple[bool, float]:
        return any(one.name in defining for one in run), sum(one.bits for one in run)

    best = max(runs, key=merit)
    return Region(best[0].start, best[-1].end)


def strongest_region(evidence: Scores, length: int) -> Region:
    """Return the run of blocks with the most evidence, in a protein of `length` residues.

    >>> strongest_region(np.array([0, 0.9, 0.9, 0, 0.9, 0, 0, 0, 0, 0, 0, 0, 0, 1]), 110)
    Region(start=9, end=40)
    """
    strong = np.flatnonzero(evidence >= _SHARE_OF_BEST_EVIDENCE * evidence.max())
    gaps = (np.diff(strong) - 1) * BLOCK
    runs = np.split(strong, np.flatnonzero(gaps > _LONGEST_GAP) + 1)
    best = max(runs, key=lambda run: evidence[run].sum())

    first, last = int(best[0]), int(best[-1])
    if last - first + 1 < _FEWEST_BLOCKS:
        first, last = max(first - 1, 0), last + 1
    return Region(start=first * BLOCK + 1, end=min((last + 1) * BLOCK, length))
