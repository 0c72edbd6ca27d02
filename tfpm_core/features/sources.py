"""Where a protein's feature values come from: computed by methods, or looked up in a table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.methods import Method, Vector, columns_of, methods_behind
from tfpm_core.features.table import FeatureTable
from tfpm_core.profiles.archive import ProfileArchive
from tfpm_core.profiles.profile import ENGINE_OF_KIND, KIND_NAMES, Kind
from tfpm_core.proteins import Protein
from tfpm_core.tables import as_text


class Source(Protocol):
    columns: list[str]

    def values_of(self, protein: Protein) -> tuple[Protein, Vector | None]:
        """Return the protein with any new note, and its values unless it is skipped."""


def require_profiles(archive: ProfileArchive | None, kind: Kind) -> ProfileArchive:
    if archive is None:
        raise TfpmError(
            f"{KIND_NAMES[kind]} are needed: make them with "
            f"`tfpm profile --engine {ENGINE_OF_KIND[kind]}`, and give --profiles"
        )
    archive.require(kind)
    return archive


class Computed:
    def __init__(self, methods: Sequence[Method], archive: ProfileArchive | None) -> None:
        self.methods, self.columns = methods, columns_of(methods)
        self.shortest = max(method.shortest for method in methods)
        self.archive = None
        for method in methods:
            if method.kind:
                self.archive = require_profiles(archive, method.kind)

    def values_of(self, protein: Protein) -> tuple[Protein, Vector | None]:
        protein, profile = self.archive.find(protein) if self.archive else (protein, None)
        if not protein.skipped and len(protein.sequence) < self.shortest:
            protein = protein.skip(f"too short: this gap or lag needs {self.shortest} residues")
        if protein.skipped:
            return protein, None
        parts = [method.compute(protein.sequence, profile) for method in self.methods]
        return protein, np.concatenate(parts)


class LookedUp:
    def __init__(self, table: FeatureTable) -> None:
        self.table, self.columns = table, table.columns
        self.rows = defaultdict(list)
        for row, id_ in enumerate(table.ids):
            self.rows[id_].append(row)
        # ids can mislead, so features that need only the sequence are checked against it
        methods = methods_behind(table.columns)
        self.check = (
            Computed(methods, None) if methods and not any(m.kind for m in methods) else None
        )
        self.positions = positions_of(table.columns, self.check.columns) if self.check else []

    def values_of(self, protein: Protein) -> tuple[Protein, Vector | None]:
        if protein.skipped:
            return protein, None
        rows = self.rows.get(as_text(protein.id), [])
        if not rows:
            raise TfpmError(f"{self.table.name} has no row for {protein.id}")
        if len(rows) > 1 and protein.number - 1 not in rows:
            return protein.skip(f"{self.table.name} has several rows with this id"), None
        values = self.table.values[rows[0] if len(rows) == 1 else protein.number - 1]
        if np.isnan(values[0]):
            return protein.skip(f"its row in {self.table.name} is empty"), None
        if self.check and (computed := self.check.values_of(protein)[1]) is not None:
            # loose enough for a table that a spreadsheet has rounded
            expected = computed[self.positions]
            if not np.allclose(values, expected, atol=0.006):
                raise TfpmError(
                    f"the row for {protein.id} in {self.table.name} is of another sequence"
                )
        return protein, values


def positions_of(wanted: Sequence[str], columns: Sequence[str]) -> list[int]:
    """Find a model's columns among others, by name."""
    position = {column: index for index, column in enumerate(columns)}
    if missing := [column for column in wanted if column not in position]:
        raise TfpmError(f"the feature table lacks columns that the model needs: {some_of(missing)}")
    return [position[column] for column in wanted]
