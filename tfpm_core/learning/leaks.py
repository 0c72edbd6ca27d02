"""Refuse inputs from which a classifier would get a score that means nothing."""

from collections.abc import Sequence

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.method import Matrix
from tfpm_core.io.labels import Labelled
from tfpm_core.learning.folds import Labels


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


def refuse_labels_as_features(columns: Sequence[str], values: Matrix, labels: Labels) -> None:
    """Refuse a feature table that holds the labels too."""
    for column, column_values in zip(columns, values.T, strict=True):
        if column.lower() == "label" or (column_values == labels).all():
            raise TfpmError(f"the feature table's column {column} is the labels; remove it")
