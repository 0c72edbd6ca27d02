"""A protein's length, and its composition: as a whole, at its start, and at its most biased."""

from collections.abc import Collection, Sequence
from typing import ClassVar, Self

import numpy as np

from tfpm_core.features.method import FeatureMethod, Matrix, MethodOptions, Vector
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.residues import AMINO_ACIDS, UNKNOWN, encode

# Signal and transit peptides lie within about this many residues of the start.
_START = 30
# A membrane helix or a basic patch is about this long.
_WINDOW = 20
# The amino acids, and then the basic, the acidic and the hydrophobic ones together.
_SETS = (*AMINO_ACIDS, "KR", "DE", "AFILMV")
# Residue codes x sets. The last code, of the non-standard residues, is in none.
_IS_IN_SET = np.array([[residue in one for one in _SETS] for residue in AMINO_ACIDS + "X"])


class Composition(FeatureMethod, frozen=True):
    """Each amino acid's share of the whole protein, of its start and of the window richest in it.

    The log of the length comes last.
    """

    name: ClassVar[str] = "composition"
    words: ClassVar[tuple[str, ...]] = ("composition",)

    @classmethod
    def from_options(cls, words: Collection[str], options: MethodOptions) -> Self:
        return cls()

    @classmethod
    def from_columns(cls, columns: Sequence[str]) -> list[Self]:
        return [cls()]

    def columns(self) -> list[str]:
        shares = [f"composition_{part}_{one}" for part in ("whole", "start") for one in AMINO_ACIDS]
        peaks = [f"composition_peak_{letters}" for letters in _SETS]
        return [*shares, *peaks, "composition_log_length"]

    def compute(self, sequences: Sequence[str], profiles: Sequence[Profile]) -> Matrix:
        return np.array([_describe(sequence) for sequence in sequences])


def _describe(sequence: str) -> Vector:
    whole, start = shares_of(sequence), shares_of(sequence[:_START])
    return np.concatenate([whole, start, _peak_shares(sequence), [np.log(len(sequence))]])


def _peak_shares(sequence: str) -> Vector:
    """Return each set's largest share of any window."""
    window = min(_WINDOW, len(sequence))
    running_counts = np.zeros((len(sequence) + 1, len(_SETS)))
    np.cumsum(_IS_IN_SET[encode(sequence)], axis=0, out=running_counts[1:])
    return np.asarray((running_counts[window:] - running_counts[:-window]).max(axis=0) / window)


def shares_of(sequence: str) -> Vector:
    """Return each amino acid's share of the standard residues."""
    counts = np.bincount(encode(sequence), minlength=UNKNOWN + 1)[:UNKNOWN]
    return np.asarray(counts / max(counts.sum(), 1))
