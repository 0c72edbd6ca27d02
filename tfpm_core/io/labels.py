"""Labelled proteins, from two FASTA files or from proteins and their labels by id."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io import objects
from tfpm_core.io.label_tables import (
    HOW_TO_LABEL,
    MEANING_OF_WORD,
    LabelRow,
    label_word,
    read_label_table,
)
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.io.text import display_name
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
    """

    proteins: Sequence[Protein]
    labels: Sequence[bool]
    sources: tuple[object, ...]

    def __init__(
        self,
        proteins: Proteins,
        labels: Iterable[object] | LabelsById,
        sources: Iterable[object] = (),
    ) -> None:
        records = _as_records(proteins)
        if _is_by_id(labels):
            known = labels_for([record.id for record in records], labels)
        else:
            known = _labels_in_order(records, labels)
        kept = [index for index, label in enumerate(known) if label is not None]
        files = [source for source in (proteins, labels) if isinstance(source, str | os.PathLike)]
        # The class is frozen, so its fields are set past its own __setattr__.
        object.__setattr__(self, "proteins", [records[index] for index in kept])
        object.__setattr__(self, "labels", [bool(known[index]) for index in kept])
        object.__setattr__(self, "sources", (*sources, *files))

    @classmethod
    def from_fasta(cls, positive: Proteins, negative: Proteins) -> "Labelled":
        """Read the positives from one source of proteins, and the negatives from another."""
        positives = list(read_proteins(positive))
        negatives = list(read_proteins(negative))
        labels = [True] * len(positives) + [False] * len(negatives)
        files = [source for source in (positive, negative) if isinstance(source, str | os.PathLike)]
        return cls(positives + negatives, labels, files)

    @classmethod
    def from_table(cls, proteins: Proteins, labels: LabelsById) -> "Labelled":
        """Join proteins to their labels by id: a table's file, a dict or a pandas Series."""
        return cls(proteins, labels)


def require_labelled(value: object) -> Labelled:
    if not isinstance(value, Labelled):
        raise TfpmError(
            f"the proteins must be a Labelled, not a {type(value).__name__}: "
            "make one with Labelled.from_table or Labelled.from_fasta"
        )
    return value


def labels_for(ids: Sequence[str], labels: object) -> list[bool | None]:
    """Return each id's label, or None for one that is left out.

    Raises:
        TfpmError: An id is missing, repeated or unmatched.
    """
    if isinstance(labels, str | os.PathLike):
        name, rows = display_name(labels), read_label_table(labels)
    else:
        name, rows = "the labels", _rows_of_mapping(labels)

    wanted = [as_text(id_) for id_ in ids]
    given = [as_text(row.id) for row in rows]
    label_of = {id_: row.label for id_, row in zip(given, rows, strict=True)}
    problems = {
        "repeated among the proteins": repeated(wanted),
        "repeated in the table": repeated(given),
        "missing from the table (label them NA to leave them out)": [
            id_ for id_ in wanted if id_ not in label_of
        ],
        "in the table but not among the proteins": sorted(set(given) - set(wanted)),
    }
    if found := [f"{what}: {some_of(names)}" for what, names in problems.items() if names]:
        raise TfpmError(f"the ids in {name} do not match; {'; '.join(found)}")

    known = [label_of[id_] for id_ in wanted]
    _warn_of_left_out(wanted, known)
    return known


def repeated(ids: Iterable[str]) -> list[str]:
    return [id_ for id_, count in Counter(ids).items() if count > 1]


def _as_records(proteins: Any) -> list[Protein]:
    """Read the proteins, unless they have been read and cleaned already."""
    if isinstance(proteins, list | tuple) and all(isinstance(one, Protein) for one in proteins):
        return list(proteins)
    return list(read_proteins(proteins))


def _is_by_id(labels: object) -> bool:
    is_data_frame = objects.is_instance(labels, "pandas", "DataFrame")
    return isinstance(labels, str | os.PathLike) or objects.has_ids(labels) or is_data_frame


def _rows_of_mapping(labels: Any) -> list[LabelRow]:
    if objects.is_instance(labels, "pandas", "DataFrame"):
        labels = objects.column_by_id(labels, "label")
    if not objects.has_ids(labels):
        raise TfpmError(
            "the labels must be a table's file, or a dict or Series of labels by id, "
            f"not a {type(labels).__name__}"
        )
    return [LabelRow(str(id_), _as_label(value, str(id_))) for id_, value in labels.items()]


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
    if word not in MEANING_OF_WORD:
        raise TfpmError(f"the label of {id_} is {value!r}; {HOW_TO_LABEL}")
    return MEANING_OF_WORD[word]


def _warn_of_left_out(ids: Sequence[str], labels: Sequence[bool | None]) -> None:
    if left_out := [id_ for id_, label in zip(ids, labels, strict=True) if label is None]:
        log.warning("left out, since their label is NA: %s", some_of(left_out))
