"""Where a protein's features come from, and the source that computes them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.method import FeatureMethod, Vector
from tfpm_core.features.registry import columns_of
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.profile import ENGINE_OF_KIND, KIND_NAMES
from tfpm_core.records.batches import in_batches
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.protein import Protein


class Described(NamedTuple):
    """A protein, with any new note. A skipped one has no values."""

    protein: Protein
    values: Vector | None


class FeatureSource(Protocol):
    """Gives proteins their values for `columns`. `methods` is empty for a user's own features."""

    columns: list[str]
    methods: list[FeatureMethod]

    def describe(self, batch: Sequence[Protein]) -> list[Described]: ...


def describe_all(source: FeatureSource, proteins: Iterable[Protein]) -> Iterator[Described]:
    for batch in in_batches(proteins):
        yield from source.describe(batch)


def require_profiles(archive: ProfileArchive | None, kind: ProfileKind) -> ProfileArchive:
    """Return the archive, if there is one and it holds this kind of profile."""
    if archive is None:
        raise TfpmError(
            f"{KIND_NAMES[kind]} are needed: make them with "
            f"`tfpm profile --engine {ENGINE_OF_KIND[kind]}`, and give --profiles"
        )
    archive.require(kind)
    return archive


def positions_of(wanted: Sequence[str], columns: Sequence[str]) -> list[int]:
    """Find a model's columns among others, by name."""
    position = {column: index for index, column in enumerate(columns)}
    if missing := [column for column in wanted if column not in position]:
        raise TfpmError(f"the feature table lacks columns that the model needs: {some_of(missing)}")
    return [position[column] for column in wanted]


class Computed:
    """Features that are computed from the sequences, or from their profiles in an archive."""

    def __init__(self, methods: Sequence[FeatureMethod], archive: ProfileArchive | None) -> None:
        self.methods = list(methods)
        self.columns = columns_of(methods)
        self._shortest = max(method.shortest for method in methods)
        self._archive = None
        for method in methods:
            if method.profile_kind:
                self._archive = require_profiles(archive, method.profile_kind)

    def describe(self, batch: Sequence[Protein]) -> list[Described]:
        proteins, sequences, profiles = [], [], []
        for protein in batch:
            profile = None
            if self._archive:
                protein, profile = self._archive.find(protein)
            if not protein.skipped and len(protein.sequence) < self._shortest:
                protein = protein.skip(
                    f"too short: this gap or lag needs {self._shortest} residues"
                )
            proteins.append(protein)
            if not protein.skipped:
                sequences.append(protein.sequence)
                profiles += [profile] if profile else []

        if not sequences:
            return [Described(protein, None) for protein in proteins]
        rows = iter(np.hstack([method.compute(sequences, profiles) for method in self.methods]))
        return [Described(protein, None if protein.skipped else next(rows)) for protein in proteins]
