"""Fixed filters cut from domain profiles, so that a rare family needs few examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyhmmer
from numpy.typing import NDArray

from tfpm_core.annotation.hmms import AMINO
from training.default import families

RANK = 12
_LOWEST_BITS = -4


class Windows(NamedTuple):
    """Log-odds in bits, factored: `residues` is 20 x RANK and `filters` width x RANK x count."""

    residues: NDArray[np.float32]
    filters: NDArray[np.float32]


def _best_windows(
    profile: pyhmmer.plan7.HMM, width: int
) -> Iterator[tuple[float, NDArray[np.float64]]]:
    """Yield the gapless windows that tell most about a family, best first, with their bits."""
    background = np.array(pyhmmer.plan7.Background(AMINO).residue_frequencies)
    emissions = np.array(profile.match_emissions, dtype=np.float64)[1:]
    odds = np.log2(emissions / background + 2.0**_LOWEST_BITS)
    padding = (0, max(width - len(odds), 0))
    information = np.pad((emissions * odds).sum(axis=1), padding)
    gapless = np.pad(np.log(np.array(profile.transition_probabilities)[1:, 0] + 1e-9), padding)
    odds = np.pad(odds, (padding, (0, 0)))
    intact = np.exp(np.convolve(gapless[:-1], np.ones(width - 1), "valid") / 2)
    while True:
        bits = np.convolve(information, np.ones(width), "valid") * intact
        start = int(bits.argmax())
        if bits[start] < 7:
            return
        yield bits[start], odds[start : start + width]
        information[start : start + width] = 0


def cut_windows(profiles: Sequence[pyhmmer.plan7.HMM], count: int, width: int) -> Windows:
    """Choose `count` windows: TF families first, and more of those whose best one is weak."""
    candidates = []
    for profile in profiles:
        known = 0.0 if profile.name in families.FAMILY_OF_PROFILE else 30.0
        for bits, odds in _best_windows(profile, width):
            candidates.append((known - bits / 4, odds))
            known += bits
    chosen = np.stack([odds for _, odds in sorted(candidates, key=lambda pair: pair[0])[:count]])
    basis = np.linalg.svd(chosen.reshape(-1, 20), full_matrices=False)[2][:RANK].T
    return Windows(basis.astype(np.float32), (chosen @ basis).transpose(1, 2, 0).astype(np.float32))
