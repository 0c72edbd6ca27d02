"""Reduced g-gap dipeptide composition (Nguyen 2022)."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Annotated, ClassVar, Self

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tfpm_core.arguments import one_of, whole_number
from tfpm_core.features.method import FeatureMethod, Matrix, MethodOptions, Vector
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.choices import ALPHABETS
from tfpm_core.records.residues import UNKNOWN, encode

# The choices of Nguyen 2022.
USUAL_ALPHABET = 8
USUAL_GAP = 3

_COLUMN = re.compile(r"rgdc_op(?P<alphabet>\d{1,2})_g(?P<gap>\d{1,6})_")


class Rgdc(FeatureMethod, frozen=True):
    """The share of residue pairs, `gap` apart, that lie in each two groups of an alphabet.

    Pairs with a non-standard residue are not counted.

    >>> Rgdc(alphabet=5, gap=0).compute(["GGP"], [])[0, :5].tolist()
    [0.5, 0.0, 0.0, 0.5, 0.0]
    """

    name: ClassVar[str] = "rgdc"
    words: ClassVar[tuple[str, ...]] = ("rgdc",)

    alphabet: int = USUAL_ALPHABET
    gap: Annotated[int, Meta(ge=0)] = USUAL_GAP

    def __post_init__(self) -> None:
        if self.alphabet not in ALPHABETS:
            raise ValueError(f"no alphabet has {self.alphabet} groups")

    @classmethod
    def from_options(cls, words: Collection[str], options: MethodOptions) -> Self:
        alphabet = USUAL_ALPHABET if options.alphabet is None else options.alphabet
        gap = USUAL_GAP if options.gap is None else options.gap
        return cls(one_of("--alphabet", alphabet, ALPHABETS), whole_number("--gap", gap, least=0))

    @classmethod
    def from_columns(cls, columns: Sequence[str]) -> list[Self]:
        methods: list[Self] = []
        for found in filter(None, map(_COLUMN.match, columns)):
            if int(found["alphabet"]) in ALPHABETS:
                methods.append(cls(int(found["alphabet"]), int(found["gap"])))
        return list(dict.fromkeys(methods))

    @property
    def shortest(self) -> int:
        return self.gap + 2

    def columns(self) -> list[str]:
        groups = ALPHABETS[self.alphabet].split()
        prefix = f"rgdc_op{self.alphabet}_g{self.gap}"
        return [f"{prefix}_{first}_{second}" for first in groups for second in groups]

    def compute(self, sequences: Sequence[str], profiles: Sequence[Profile]) -> Matrix:
        return np.array([self._shares(sequence) for sequence in sequences])

    def _shares(self, sequence: str) -> Vector:
        groups = _group_of_residue(self.alphabet)[encode(sequence)]
        distance = self.gap + 1
        first, second = groups[:-distance], groups[distance:]

        # Non-standard residues are counted as one more group, which is then cut off.
        size = self.alphabet + 1
        counts = np.bincount(first * size + second, minlength=size * size).reshape(size, size)
        counts = counts[: self.alphabet, : self.alphabet]
        shares: Vector = counts.ravel() / max(int(counts.sum()), 1)
        return shares


@cache
def _group_of_residue(alphabet: int) -> NDArray[np.intp]:
    groups = np.full(UNKNOWN + 1, alphabet)
    for index, letters in enumerate(ALPHABETS[alphabet].split()):
        groups[encode(letters)] = index
    return groups
