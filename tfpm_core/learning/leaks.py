"""Refuse inputs from which a classifier would get a score that means nothing."""

from collections.abc import Sequence

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.features.method import Matrix
from tfpm_core.io.ids import repeated
from tfpm_core.io.labels import Labelled
from tfpm_core.records.arrays import Labels

_HEADINGS_OF_LABELS = ("label", "labels")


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
        of_positives, of_negatives = set(cells[labels]), set(cells[~labels])
        is_a_copy = len(of_positives) == len(of_negatives) == 1 and of_positives != of_negatives
        if is_a_copy or column.lower() in _HEADINGS_OF_LABELS:
            raise TfpmError(f"the feature table's column {column} is the labels; remove it")
