"""What every feature method provides."""

from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tfpm_core.profiles.profile import Profile
from tfpm_core.records.choices import ProfileKind

Vector = NDArray[np.float64]
# A row for each protein, and a column for each feature.
Matrix = NDArray[np.float64]


class MethodOptions(NamedTuple):
    """The user's options. One that is None takes its method's default.

    Attributes:
        profile_kind: The kind of the profiles that were given, if any were.
    """

    alphabet: int | None = None
    gap: int | None = None
    max_lag: int | None = None
    profile_kind: ProfileKind | None = None


class FeatureMethod(Struct, frozen=True):
    """A way to describe proteins by numbers.

    A subclass's fields are its specification. A model's card stores them, so that the model can
    compute its own features. Its columns' names start with one of its `words` and an underscore.

    Attributes:
        name: Stands for the method in a card.
        words: The words of `--method` that ask for it.
    """

    name: ClassVar[str]
    words: ClassVar[tuple[str, ...]]

    @classmethod
    def from_options(cls, words: Collection[str], options: MethodOptions) -> Self:
        """Return the method that a user asks for with some of its `words`."""
        raise NotImplementedError

    @classmethod
    def from_columns(cls, columns: Sequence[str]) -> list[Self]:
        """Return the methods of this class whose columns are among those of a feature table."""
        raise NotImplementedError

    @property
    def profile_kind(self) -> ProfileKind | None:
        """The kind of profile that it reads, or None if the sequence is enough."""
        return None

    @property
    def shortest(self) -> int:
        """The fewest residues that it can describe."""
        return 1

    def columns(self) -> list[str]:
        raise NotImplementedError

    def compute(self, sequences: Sequence[str], profiles: Sequence[Profile]) -> Matrix:
        """Describe a batch of proteins. `profiles` is empty unless some method reads them."""
        raise NotImplementedError
