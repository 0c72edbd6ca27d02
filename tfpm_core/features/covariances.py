"""The composition and covariances of a profile (Sang 2020)."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, ClassVar, Literal, Self, get_args

import numpy as np
from msgspec import Meta

from tfpm_core.arguments import whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.features.method import FeatureMethod, Matrix, MethodOptions, Vector
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.residues import AMINO_ACIDS

Part = Literal["aac", "act", "cct"]

PARTS: tuple[Part, ...] = get_args(Part)
# The choice of Sang 2020.
USUAL_MAX_LAG = 5
LARGEST_LAG = 100

_COLUMN = re.compile(r"(?P<part>aac|act|cct)_(?P<kind>hmm|pssm)_(?:g(?P<lag>100|\d{1,2})_)?")
_IS_DIAGONAL = np.eye(len(AMINO_ACIDS), dtype=bool)


class Covariances(FeatureMethod, frozen=True):
    """Statistics of a profile's 20 columns.

    Attributes:
        parts: Any of `aac`, each column's mean; `act`, its covariance with itself at each lag; and
            `cct`, its covariance with each other column at each lag.
    """

    name: ClassVar[str] = "covariances"
    words: ClassVar[tuple[str, ...]] = PARTS

    kind: ProfileKind
    parts: tuple[Part, ...] = PARTS
    max_lag: Annotated[int, Meta(ge=1, le=LARGEST_LAG)] = USUAL_MAX_LAG

    @classmethod
    def from_options(cls, words: Collection[str], options: MethodOptions) -> Self:
        parts = tuple(part for part in PARTS if part in words)
        if options.profile_kind is None:
            raise TfpmError(f"{parts[0]} is computed from profiles: give --profiles")
        max_lag = USUAL_MAX_LAG if options.max_lag is None else options.max_lag
        return cls(options.profile_kind, parts, whole_number("--max-lag", max_lag, 1, LARGEST_LAG))

    @classmethod
    def from_columns(cls, columns: Sequence[str]) -> list[Self]:
        matches = list(filter(None, map(_COLUMN.match, columns)))
        kinds = {found["kind"] for found in matches}
        # An archive holds one kind of profile, so columns of both cannot be computed together.
        if len(kinds) != 1:
            return []
        kind: ProfileKind = "hmm" if "hmm" in kinds else "pssm"
        parts_found = {found["part"] for found in matches}
        max_lag = max(1, *(int(found["lag"] or 0) for found in matches))
        return [cls(kind, tuple(part for part in PARTS if part in parts_found), max_lag)]

    @property
    def profile_kind(self) -> ProfileKind:
        return self.kind

    @property
    def lags(self) -> range:
        return range(0) if self.parts == ("aac",) else range(1, self.max_lag + 1)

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

    def compute(self, sequences: Sequence[str], profiles: Sequence[Profile]) -> Matrix:
        return np.array([self._statistics(profile) for profile in profiles])

    def _statistics(self, profile: Profile) -> Vector:
        values = profile.probabilities()
        means = values.mean(axis=0)
        centred = values - means

        covariances = np.empty((len(self.lags), *_IS_DIAGONAL.shape))
        for index, lag in enumerate(self.lags):
            earlier, later = centred[:-lag], centred[lag:]
            covariances[index] = earlier.T @ later / len(earlier)

        by_part = {
            "aac": means,
            "act": covariances[:, _IS_DIAGONAL],
            "cct": covariances[:, ~_IS_DIAGONAL],
        }
        return np.concatenate([by_part[part].ravel() for part in self.parts])
