"""Labelled proteins, from two FASTA files or from proteins and their labels by id."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from tfpm_core.arguments import FilePath, one_of
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io import objects
from tfpm_core.io.ids import IdIndex, repeated
from tfpm_core.io.label_tables import LabelRow, LabelTable, read_label_table
from tfpm_core.io.label_words import HOW_TO_LABEL, KNOWN_WORDS, label_word
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.records.choices import Unlisted
from tfpm_core.records.prediction import as_text
from tfpm_core.records.protein import Protein

# A table's file, or a mapping or pandas Series of labels by id.
LabelsById = FilePath | Mapping[str, object]

log = logging.getLogger(__name__)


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
        if _is_by_id(labels):
            table = read_labels(labels)
            known = labels_for([record.id for record in records], table)
            heading = table.heading
        else:
            known = _labels_in_order(records, labels)
        kept = [index for index, label in enumerate(known) if label is not None]
        # The class is frozen, so its fields are set past its own __setattr__.
        object.__setattr__(self, "proteins", [records[index] for index in kept])
        object.__setattr__(self, "labels", [bool(known[index]) for index in kept])
        object.__setattr__(self, "sources", (*sources, *_files_among(proteins, labels)))
        object.__setattr__(self, "heading", heading)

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
            labels: A table's file or workbook, a dict or a pandas Series.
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
        return read_label_table(labels, column, task)
    if objects.is_instance(labels, "pandas", "DataFrame"):
        labels = objects.column_by_id(labels, (column or "label").lower())
    if not objects.has_ids(labels):
        raise TfpmError(
            "the labels must be a table's file, or a dict or Series of labels by id, "
            f"not a {type(labels).__name__}"
        )
    rows = [LabelRow(str(id_), _as_label(value, str(id_))) for id_, value in labels.items()]
    return LabelTable("the labels", rows)


def labels_for(
    ids: Sequence[str], table: LabelTable, unlisted: Unlisted | None = None
) -> list[bool | None]:
    """Return each id's label, or None for one that is left out.

    A row for a protein that is not among the ids is passed over, with a warning.

    Raises:
        TfpmError: An id is repeated, or has no row and `unlisted` does not say what it is.
    """
    if unlisted is not None:
        one_of("--unlisted", unlisted, get_args(Unlisted))
    given = [as_text(row.id) for row in table.rows]
    label_of = {id_: row.label for id_, row in zip(given, table.rows, strict=True)}
    index = IdIndex(given)
    matches = [index.find(id_) for id_ in ids]

    twice_among_proteins = repeated(match or id_ for id_, match in zip(ids, matches, strict=True))
    for where, twice in (
        ("among the proteins", twice_among_proteins),
        ("in the table", repeated(given)),
    ):
        if twice:
            raise TfpmError(
                f"the ids in {table.name} do not match; repeated {where}: {some_of(twice)}"
            )

    missing = [id_ for id_, match in zip(ids, matches, strict=True) if match is None]
    unused = sorted(set(given).difference(matches))
    # If most rows fit no protein, the ids are of another kind, and the rest are not negatives.
    if missing and (unlisted is None or len(unused) > len(given) / 2):
        raise _missing_labels(table, missing, unused)
    if unused:
        log.warning(
            "%d row(s) of %s are for no protein here: %s", len(unused), table.name, some_of(unused)
        )

    label_of_unlisted = False if unlisted == "negative" else None
    known = [label_of[match] if match else label_of_unlisted for match in matches]
    _warn_of_left_out(ids, known)
    return known


def _missing_labels(table: LabelTable, missing: list[str], unused: list[str]) -> TfpmError:
    if not unused and all(row.label for row in table.rows):
        return TfpmError(
            f"{table.name} lists only positives: if the other {len(missing)} proteins are "
            "negatives, say so with --unlisted negative"
        )
    message = f"the ids in {table.name} do not match; missing from the table: {some_of(missing)}"
    if unused:
        return TfpmError(f"{message}; in the table but not among the proteins: {some_of(unused)}")
    return TfpmError(f"{message}; add their rows, or give --unlisted negative or left-out")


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


def _labels_in_order(proteins: Sequence[Protein], labels: object) -> list[bool | None]:
    if not isinstance(labels, Iterable):
        raise TfpmError(f"the labels must be a list or a dict, not a {type(labels).__name__}")
    values = list(labels)
    if len(values) != len(proteins):
        raise TfpmError(f"there are {len(proteins)} proteins, but {len(values)} labels")
    ids = [protein.id for protein in proteins]
    known = [_as_label(value, id_) for value, id_ in zip(values, ids, strict=True)]
    _warn_of_left_out(ids, known)
    return known


def _as_label(value: object, id_: str) -> bool | None:
    if objects.is_missing(value):
        return None
    word = label_word(str(value))
    if word not in KNOWN_WORDS:
        raise TfpmError(f"the label of {id_} is {value!r}; {HOW_TO_LABEL}")
    return KNOWN_WORDS[word]


def _warn_of_left_out(ids: Sequence[str], labels: Sequence[bool | None]) -> None:
    if left_out := [id_ for id_, label in zip(ids, labels, strict=True) if label is None]:
        log.warning("left out, since they have no label or NA: %s", some_of(left_out))
