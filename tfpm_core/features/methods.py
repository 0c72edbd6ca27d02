"""The feature methods. A column's name holds its method's settings, so it can be made again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.profile import Kind, Profile
from tfpm_core.residues import AMINO_ACIDS, UNKNOWN, encode
from tfpm_core.vocabulary import ALPHABETS

PROFILE_METHODS = ("aac", "act", "cct")
MAX_LAG = 100

Vector = NDArray[np.float64]


class Method(Protocol):
    """Turns one protein into values. `kind` is the profile that it reads, if any."""

    @property
    def kind(self) -> Kind | None: ...
    @property
    def shortest(self) -> int: ...
    def columns(self) -> list[str]: ...
    def compute(self, sequence: str, profile: Profile | None) -> Vector: ...


@cache
def _group_of_residue(alphabet: int) -> NDArray[np.intp]:
    groups = np.full(UNKNOWN + 1, alphabet)
    for index, letters in enumerate(ALPHABETS[alphabet].split()):
        groups[encode(letters)] = index
    return groups


@dataclass(frozen=True)
class Rgdc:
    """Reduced g-gap dipeptide composition. Pairs with a non-standard residue are not counted.

    >>> Rgdc(5, 0).compute("GGP", None)[:5].tolist()
    [0.5, 0.0, 0.0, 0.5, 0.0]
    """

    alphabet: int = 8
    gap: int = 3
    kind = None

    def __post_init__(self) -> None:
        if self.alphabet not in ALPHABETS:
            raise TfpmError(f"the alphabet must be one of {list(ALPHABETS)}, not {self.alphabet}")
        if self.gap < 0:
            raise TfpmError(f"the gap must be 0 or more, not {self.gap}")

    @property
    def shortest(self) -> int:
        return self.gap + 2

    def columns(self) -> list[str]:
        groups = ALPHABETS[self.alphabet].split()
        return [f"rgdc_op{self.alphabet}_g{self.gap}_{a}_{b}" for a in groups for b in groups]

    def compute(self, sequence: str, profile: Profile | None) -> Vector:
        groups, size = _group_of_residue(self.alphabet)[encode(sequence)], self.alphabet + 1
        pairs = groups[: -self.gap - 1] * size + groups[self.gap + 1 :]
        counts = np.bincount(pairs, minlength=size * size).reshape(size, size)[:-1, :-1]
        shares: Vector = counts.ravel() / max(int(counts.sum()), 1)
        return shares


_OFF_DIAGONAL = np.flatnonzero(~np.eye(20, dtype=bool))


@dataclass(frozen=True)
class Covariances:
    """A profile's column means (aac), and its auto- (act) and cross-covariances (cct) by lag."""

    kind: Kind
    parts: tuple[str, ...] = PROFILE_METHODS
    max_lag: int = 5

    def __post_init__(self) -> None:
        if not 1 <= self.max_lag <= MAX_LAG:
            raise TfpmError(f"the largest lag must be from 1 to {MAX_LAG}, not {self.max_lag}")

    @property
    def lags(self) -> range:
        return range(1, 1 if self.parts == ("aac",) else self.max_lag + 1)

    @property
    def shortest(self) -> int:
        return len(self.lags) + 1

    def columns(self) -> list[str]:
        pairs = [f"{a}_{b}" for a in AMINO_ACIDS for b in AMINO_ACIDS if a != b]
        endings = {
            "aac": list(AMINO_ACIDS),
            "act": [f"g{lag}_{letter}" for lag in self.lags for letter in AMINO_ACIDS],
            "cct": [f"g{lag}_{pair}" for lag in self.lags for pair in pairs],
        }
        return [f"{part}_{self.kind}_{ending}" for part in self.parts for ending in endings[part]]

    def compute(self, sequence: str, profile: Profile | None) -> Vector:
        assert profile is not None
        values = profile.probabilities()
        means = values.mean(axis=0)
        centred = values - means
        products = [centred[:-lag].T @ centred[lag:] / (len(values) - lag) for lag in self.lags]
        by_lag = np.reshape(products, (-1, 400))
        results = {"aac": means, "act": by_lag[:, ::21], "cct": by_lag[:, _OFF_DIAGONAL]}
        return np.concatenate([results[part].ravel() for part in self.parts])


def choose_methods(
    names: str | Sequence[str] | None, kind: Kind | None, alphabet: int, gap: int, max_lag: int
) -> list[Method]:
    """Return the methods that users name, such as "aac,act", in the order of their columns."""
    names = names or (PROFILE_METHODS if kind else "rgdc")
    chosen = set(
        re.split(r"[,+\s]+", (names if isinstance(names, str) else ",".join(names)).lower())
    )
    if unknown := chosen - {"rgdc", *PROFILE_METHODS}:
        raise TfpmError(f"unknown feature method {min(unknown)!r}: choose rgdc, aac, act or cct")
    methods: list[Method] = [Rgdc(alphabet, gap)] if "rgdc" in chosen else []
    if parts := tuple(part for part in PROFILE_METHODS if part in chosen):
        if kind is None:
            raise TfpmError(f"{parts[0]} is computed from profiles: give --profiles")
        methods.append(Covariances(kind, parts, max_lag))
    return methods


def methods_behind(columns: Sequence[str]) -> list[Method] | None:
    """Return methods that give all these columns, or None if any is the user's own."""
    methods: dict[Method, None] = {}
    kinds, parts, max_lag = set(), set(), 1
    for column in columns:
        if (found := re.match(r"rgdc_op(\d\d?)_g(\d{1,6})_", column)) and int(
            found[1]
        ) in ALPHABETS:
            methods[Rgdc(int(found[1]), int(found[2]))] = None
        elif found := re.match(r"(aac|act|cct)_(hmm|pssm)_(?:g(100|\d\d?)_)?", column):
            parts.add(found[1])
            kinds.add(found[2])
            max_lag = max(max_lag, int(found[3] or 1))
    if len(kinds) == 1:
        ordered = tuple(part for part in PROFILE_METHODS if part in parts)
        methods[Covariances(cast(Kind, kinds.pop()), ordered, max_lag)] = None
    return list(methods) if set(columns) <= set(columns_of(list(methods))) else None


def columns_of(methods: Sequence[Method]) -> list[str]:
    return [column for method in methods for column in method.columns()]
