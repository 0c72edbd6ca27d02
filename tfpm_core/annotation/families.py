"""Name a TF's family, and find its DNA-binding region, from the network's output."""

from typing import NamedTuple

import numpy as np

from tfpm_core.annotation.network import BLOCK, Scores

UNKNOWN_FAMILY = "unknown"

# A family is supported if some block has this probability of lying in its domain.
_SUPPORTING_EVIDENCE = 0.1
# A block with this probability names the family, where the whole protein's is not supported.
_CLEAR_EVIDENCE = 0.9
# A block belongs to a region if it has this share of the best block's evidence.
_SHARE_OF_BEST_EVIDENCE = 0.3
# A gap of this many blocks is bridged, which joins zinc fingers or the halves of a POU domain.
_LONGEST_GAP = 6
# A region of fewer blocks gets one more on each side.
_FEWEST_BLOCKS = 3


class Family(NamedTuple):
    """A TF's family, and each block's evidence of that family's domain."""

    name: str
    evidence: Scores


class Region(NamedTuple):
    """The first and last residue of a region, counted from 1."""

    start: int
    end: int


def find_family(
    names: list[str], probabilities: Scores, domains: Scores, threshold: float
) -> Family:
    """Choose among the families `names`, by the network's `families` and `domains` outputs."""
    name = names[probabilities.argmax()] if probabilities.max() >= threshold else UNKNOWN_FAMILY
    # A name such as "Homeodomain,POU" joins the families of two domains.
    parts = [names.index(part) for part in name.split(",")]
    evidence = domains[:, parts].sum(axis=1)
    if name != UNKNOWN_FAMILY and evidence.max() >= _SUPPORTING_EVIDENCE:
        return Family(name, evidence)

    largest_domain = int(domains.sum(axis=0).argmax())
    if domains[:, largest_domain].max() >= _CLEAR_EVIDENCE:
        name = names[largest_domain]
    return Family(name, domains.sum(axis=1))


def strongest_region(evidence: Scores, length: int) -> Region:
    """Return the run of blocks with the most evidence, in a protein of `length` residues.

    >>> strongest_region(np.array([0, 0.9, 0.9, 0, 0.9, 0, 0, 0, 0, 0, 0, 0, 0, 1]), 110)
    Region(start=9, end=40)
    """
    strong = np.flatnonzero(evidence >= _SHARE_OF_BEST_EVIDENCE * evidence.max())
    gaps = np.diff(strong) - 1
    runs = np.split(strong, np.flatnonzero(gaps > _LONGEST_GAP) + 1)
    best = max(runs, key=lambda run: evidence[run].sum())

    first, last = int(best[0]), int(best[-1])
    if last - first + 1 < _FEWEST_BLOCKS:
        first, last = max(first - 1, 0), last + 1
    return Region(start=first * BLOCK + 1, end=min((last + 1) * BLOCK, length))
