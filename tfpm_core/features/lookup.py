"""Look proteins' features up in a table, and check that the table is really theirs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tfpm_core.errors import TfpmError
from tfpm_core.features.composition import shares_of
from tfpm_core.features.method import FeatureMethod, Matrix
from tfpm_core.features.sources import Described
from tfpm_core.features.table import FeatureTable
from tfpm_core.io.ids import IdIndex
from tfpm_core.records.protein import Protein
from tfpm_core.records.residues import AMINO_ACIDS

# A spreadsheet that rounds a table to two decimals moves no value by more than this.
_ROUNDING_ALLOWED = 0.006

# A profile's composition follows its sequence's with a correlation of 0.6 or more, and another
# protein's with one near 0. That can be judged on this many proteins and columns.
_LEAST_CORRELATION = 0.3
_FEWEST_TO_CORRELATE = 10
# Among unrelated proteins, an amino acid's share has a standard deviation of about 0.02. Within a
# family it varies too little to show in the profiles.
_LEAST_SPREAD = 0.014


class LookedUp:
    """Features that are looked up in a table, by id.

    Ids such as `seq1` can mislead, so our own columns are checked against the sequences.
    """

    def __init__(self, table: FeatureTable) -> None:
        self.table = table
        self.columns = table.columns
        self.methods = table.methods
        self._position_of = {column: position for position, column in enumerate(table.columns)}
        self._index = IdIndex(table.ids)
        self._rows_of_id = defaultdict(list)
        for row, id_ in enumerate(table.ids):
            self._rows_of_id[id_].append(row)

    def describe(self, batch: Sequence[Protein]) -> list[Described]:
        described = [self._look_up(protein) for protein in batch]
        proteins = [one.protein for one in described if one.values is not None]
        values = np.array([one.values for one in described if one.values is not None])
        for method in self.table.our_methods:
            if method.profile_kind:
                self._check_composition(method, proteins, values)
            else:
                self._check_by_computing(method, proteins, values)
        return described

    def _look_up(self, protein: Protein) -> Described:
        if protein.skipped:
            return Described(protein, None)
        id_ = self._index.find(protein.id)
        if id_ is None:
            raise TfpmError(f"{self.table.name} has no row for {protein.id}")

        # Of several rows with one id, only the one in the record's own place can be trusted.
        rows, own_place = self._rows_of_id[id_], protein.number - 1
        if len(rows) > 1 and own_place not in rows:
            return Described(protein.skip(f"{self.table.name} has several rows with this id"), None)
        if len(rows) == 1 and protein.repeats_id:
            return Described(protein.skip(f"{self.table.name} has one row for this id"), None)
        row = own_place if len(rows) > 1 else rows[0]
        if self.table.is_empty[row]:
            return Described(protein.skip(f"its row in {self.table.name} is empty"), None)
        return Described(protein, self.table.values[row])

    def _shared_columns(self, columns: list[str]) -> tuple[list[int], list[int]]:
        """Return the positions of those columns that the table has: among them, and in it."""
        shared = [at for at, column in enumerate(columns) if column in self._position_of]
        return shared, [self._position_of[columns[at]] for at in shared]

    def _check_by_computing(
        self, method: FeatureMethod, proteins: list[Protein], values: Matrix
    ) -> None:
        rows = [row for row, one in enumerate(proteins) if len(one.sequence) >= method.shortest]
        if not rows:
            return
        in_method, in_table = self._shared_columns(method.columns())
        computed = method.compute([proteins[row].sequence for row in rows], [])
        differences = np.abs(values[rows][:, in_table] - computed[:, in_method]).max(axis=1)
        if differences.max() > _ROUNDING_ALLOWED:
            protein = proteins[rows[differences.argmax()]]
            raise TfpmError(f"the row for {protein.id} in {self.table.name} is of another sequence")

    def _check_composition(
        self, method: FeatureMethod, proteins: list[Protein], values: Matrix
    ) -> None:
        columns = [f"aac_{method.profile_kind}_{letter}" for letter in AMINO_ACIDS]
        letters, in_table = self._shared_columns(columns)
        if min(len(proteins), len(letters)) < _FEWEST_TO_CORRELATE:
            return
        of_sequences = np.array([shares_of(protein.sequence) for protein in proteins])[:, letters]
        if of_sequences.std(axis=0).mean() < _LEAST_SPREAD:
            return
        correlation = np.mean(_standardised(of_sequences) * _standardised(values[:, in_table]))
        if correlation < _LEAST_CORRELATION:
            raise TfpmError(
                f"{self.table.name} is of other sequences with the same ids: its composition "
                "columns do not follow these proteins"
            )


def _standardised(values: Matrix) -> Matrix:
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1))
