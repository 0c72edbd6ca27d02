"""Refuse inputs from which a classifier would get a score that means nothing."""

from collections.abc import Sequence

import numpy as np

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.method import Matrix
from tfpm_core.features.table import FeatureTable
from tfpm_core.io.ids import repeated
from tfpm_core.io.labels import Labelled
from tfpm_core.records.arrays import Labels

_HEADINGS_OF_LABELS = ("label", "labels")
# A copy of the labels has this correlation with them even if a few have been corrected since.
_NEARLY_THE_SAME = 0.95
_PANDAS_ROW_NUMBERS = "Unnamed: "


def refuse_conflicts(labelled: Labelled) -> None:
    """Refuse a sequence that has both labels."""
    id_of_positive: dict[str, str] = {}
    id_of_negative: dict[str, str] = {}
    for protein, label in zip(labelled.proteins, labelled.labels, strict=True):
        if not protein.skipped:
            ids = id_of_positive if label else id_of_negative
            ids[protein.sequence] = protein.id

    conflicts = [
        f"{id_} = {id_of_negative[sequence]}"
        for sequence, id_ in id_of_positive.items()
        if sequence in id_of_negative
    ]
    if conflicts:
        raise TfpmError(
            f"conflicting labels: {len(conflicts)} sequence(s) are both positive and negative "
            f"({some_of(conflicts, shown=3)}). List them with `tfpm audit` and keep one label for "
            "each; --allow-leaks overrides this, only to reproduce a paper"
        )


def refuse_repeated_ids(labelled: Labelled) -> None:
    """Refuse proteins that a feature table, which is matched by id, could not tell apart."""
    if twice := repeated(protein.id for protein in labelled.proteins):
        raise TfpmError(f"a feature table is matched by id, and these repeat: {some_of(twice)}")


def refuse_labels_as_features(columns: Sequence[str], values: Matrix, labels: Labels) -> None:
    """Refuse a feature table that holds the labels too, in whatever two numbers."""
    for column, cells in zip(columns, values.T, strict=True):
        has_two_values = len(set(cells)) == 2
        is_a_copy = has_two_values and abs(np.corrcoef(cells, labels)[0, 1]) > _NEARLY_THE_SAME
        if is_a_copy or column.lower() in _HEADINGS_OF_LABELS:
            raise TfpmError(f"the feature table's column {column} is the labels; remove it")


def refuse_row_numbers(table: FeatureTable) -> None:
    """Refuse a column that counts the rows. It gives labels away if the positives come first."""
    for column, cells in zip(table.columns, table.values.T, strict=True):
        is_consecutive = (np.diff(np.sort(cells[~table.is_empty])) == 1).all()
        if is_consecutive or column.startswith(_PANDAS_ROW_NUMBERS):
            raise TfpmError(f"the feature table's column {column} only numbers the rows; remove it")
