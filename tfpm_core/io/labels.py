"""Labelled proteins, from two FASTA files or from proteins and their labels by id."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io import objects
from tfpm_core.io.label_matching import labels_for, warn_of_left_out
from tfpm_core.io.label_tables import LabelCell, LabelTable, interpret, read_label_table
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.io.tables import read_rows
from tfpm_core.io.text import display_name
from tfpm_core.records.choices import Unlisted
from tfpm_core.records.protein import Protein

# A table's file, or a mapping or pandas Series of labels by id.
LabelsById = FilePath | Mapping[str, object]


@dataclass(frozen=True, init=False)
class Labelled:
    """Proteins, and for each whether it is a positive.

    Args:
        proteins: Anything that `predict` reads.
        labels: A label for each protein, in order or by id. A protein whose label is None, NaN
            or NA is left out.
        sources: The files that these came from. No stage will write over them.
        heading: The heading of the labels' column. It keeps them from being taken for another task.
    """

    proteins: Sequence[Protein]
    labels: Sequence[bool]
    sources: tuple[object, ...]
    heading: str | None

    def __init__(
        self,
        proteins: Proteins,
        labels: Iterable[object] | LabelsById,
        sources: Iterable[object] = (),
        heading: str | None = None,
    ) -> None:
        records = _as_records(proteins)
        if _is_by_id(labels) and not _share_an_index(proteins, labels):
            table = read_labels(labels)
            known = labels_for([record.id for record in records], table)
        else:
            table = _labels_in_order(records, labels)
            known = [row.label for row in table.rows]
            warn_of_left_out([record.id for record in records], known)
        kept = [index for index, label in enumerate(known) if label is not None]
        # The class is frozen, so its fields are set past its own __setattr__.
        object.__setattr__(self, "proteins", [records[index] for index in kept])
        object.__setattr__(self, "labels", [bool(known[index]) for index in kept])
        object.__setattr__(self, "sources", (*sources, *_files_among(proteins, labels)))
        object.__setattr__(self, "heading", heading or table.heading)

    @classmethod
    def from_fasta(cls, positive: Proteins, negative: Proteins) -> "Labelled":
        """Read the positives from one source of proteins, and the negatives from another."""
        positives = list(read_proteins(positive))
        negatives = list(read_proteins(negative))
        labels = [True] * len(positives) + [False] * len(negatives)
        return cls(positives + negatives, labels, _files_among(positive, negative))

    @classmethod
    def from_table(
        cls,
        proteins: Proteins,
        labels: LabelsById,
        *,
        column: str | None = None,
        task: str | None = None,
        unlisted: Unlisted | None = None,
    ) -> "Labelled":
        """Join proteins to their labels by id.

        Args:
            proteins: Anything that `predict` reads.
            labels: A table's file or workbook, a dict, or a pandas Series or DataFrame.
            column: The heading of the labels, where the table has several columns that could be.
            task: With no `column`, the column that is headed with this task's name is taken.
            unlisted: What a protein with no label is: `negative`, or `left-out`. By default, such
                a protein is refused.
        """
        records = _as_records(proteins)
        table = read_labels(labels, column, task)
        known = labels_for([record.id for record in records], table, unlisted)
        pairs = [pair for pair in zip(records, known, strict=True) if pair[1] is not None]
        return cls(
            proteins=[record for record, _ in pairs],
            labels=[label for _, label in pairs],
            sources=_files_among(proteins, labels),
            heading=table.heading,
        )


def require_labelled(value: object) -> Labelled:
    if not isinstance(value, Labelled):
        raise TfpmError(
            f"the proteins must be a Labelled, not a {type(value).__name__}: "
            "make one with Labelled.from_table or Labelled.from_fasta"
        )
    return value


def read_labels(labels: Any, column: str | None = None, task: str | None = None) -> LabelTable:
    """Read labels by id, from a file or from a Python object."""
    if isinstance(labels, str | os.PathLike):
        return read_label_table(read_rows(labels), display_name(labels), column, task)
    if objects.is_instance(labels, "pandas", "DataFrame"):
        return read_label_table(objects.rows_of_frame(labels), "the DataFrame", column, task)
    if not objects.has_ids(labels):
        raise TfpmError(
            "the labels must be a table, or a dict or Series with the proteins' ids as its keys, "
            f"and this {type(labels).__name__} has no ids"
        )
    return _table_of_objects(labels.items(), labels, task)


def _files_among(*sources: object) -> list[object]:
    return [source for source in sources if isinstance(source, str | os.PathLike)]


def _as_records(proteins: Any) -> list[Protein]:
    """Read the proteins, unless they have been read and cleaned already."""
    if isinstance(proteins, list | tuple) and all(isinstance(one, Protein) for one in proteins):
        return list(proteins)
    return list(read_proteins(proteins))


def _is_by_id(labels: object) -> bool:
    is_data_frame = objects.is_instance(labels, "pandas", "DataFrame")
    return isinstance(labels, str | os.PathLike) or objects.has_ids(labels) or is_data_frame


def _share_an_index(proteins: Any, labels: Any) -> bool:
    """Tell whether the labels are a column of the proteins' own DataFrame, and so in order."""
    return (
        objects.is_instance(proteins, "pandas", "DataFrame")
        and objects.is_instance(labels, "pandas", "Series")
        and bool(labels.index.equals(proteins.index))
    )


def _labels_in_order(proteins: Sequence[Protein], labels: object) -> LabelTable:
    if not isinstance(labels, Iterable):
        raise TfpmError(f"the labels must be a list or a dict, not a {type(labels).__name__}")
    values = list(labels)
    if len(values) != len(proteins):
        raise TfpmError(f"there are {len(proteins)} proteins, but {len(values)} labels")
    pairs = zip((protein.id for protein in proteins), values, strict=True)
    return _table_of_objects(pairs, labels, task=None)


def _table_of_objects(
    pairs: Iterable[tuple[object, object]], source: object, task: str | None
) -> LabelTable:
    """Read pairs of an id and a label. If their `source` is a Series, its name is their heading."""
    cells = [
        LabelCell(str(id_), objects.as_cell(value), where=f"the label of {id_}")
        for id_, value in pairs
    ]
    heading = getattr(source, "name", None)
    return interpret(cells, "the labels", heading if isinstance(heading, str) else None, task)
