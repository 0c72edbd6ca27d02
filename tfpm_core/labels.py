"""Labelled proteins, from two FASTA files or from one with a table of labels."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.fasta import Proteins, read_proteins
from tfpm_core.files import FilePath, display_name
from tfpm_core.proteins import Protein
from tfpm_core.tables import as_text, read_table

_WORDS = {
    True: "1 +1 + yes y true t positive pos tf dbp binder plus methylated",
    False: "0 -1 - no n false f negative neg non-tf non-dbp non-binder minus unmethylated",
    None: "na n/a #n/a nan",
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_DISTINCT_CLASSES = (("tf", "dbp"), ("0", "-1"), ("non-tf", "dbp"))
_ID_NAMES = (
    "id",
    "ids",
    "protein",
    "protein_id",
    "protein id",
    "accession",
    "entry",
    "name",
    "gene",
)
_LABEL_NAMES = ("label", "labels", "class", "target", "y", "tf", "dbp", "methyl")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    """Proteins, and for each whether it is a positive."""

    proteins: Sequence[Protein]
    labels: Sequence[bool]

    @classmethod
    def from_fasta(cls, positive: Proteins, negative: Proteins) -> "Labelled":
        positives, negatives = list(read_proteins(positive)), list(read_proteins(negative))
        return cls(positives + negatives, [True] * len(positives) + [False] * len(negatives))

    @classmethod
    def from_table(cls, proteins: Proteins, labels: FilePath) -> "Labelled":
        """Join proteins to a table of ids and labels. Those labelled NA are left out."""
        records = list(read_proteins(proteins))
        known = labels_for([record.id for record in records], labels)
        pairs = [pair for pair in zip(records, known, strict=True) if pair[1] is not None]
        return cls([record for record, _ in pairs], [bool(label) for _, label in pairs])


def labels_for(ids: Sequence[str], path: FilePath) -> list[bool | None]:
    """Return each id's label, refusing ids that are missing, repeated or unmatched."""
    rows = _read_labels(path)
    wanted = [as_text(id_) for id_ in ids]
    table = dict(rows)
    problems = {
        "repeated among the proteins": _repeated(wanted),
        "repeated in the table": _repeated(id_ for id_, _ in rows),
        "missing from the table (label them NA to leave them out)": [
            id_ for id_ in wanted if id_ not in table
        ],
        "in the table but not among the proteins": sorted(table.keys() - set(wanted)),
    }
    if found := [f"{what}: {some_of(names)}" for what, names in problems.items() if names]:
        raise TfpmError(f"the ids in {display_name(path)} do not match; {'; '.join(found)}")
    if left_out := [id_ for id_ in wanted if table[id_] is None]:
        log.warning("left out, since their label is NA: %s", some_of(left_out))
    return [table[id_] for id_ in wanted]


def _repeated(ids: Iterable[str]) -> list[str]:
    return [id_ for id_, count in Counter(ids).items() if count > 1]


def _word(cell: str) -> str:
    return re.sub(r"[.,]0+$", "", cell.lower().replace("\u2212", "-").lstrip("'"))


def _is_comment(cells: list[str]) -> bool:
    labelled = len(cells) > 1 and _word(cells[1]) in _MEANING
    return bool(re.match(r"#(?!\s*id$)", cells[0].lower())) and not labelled


def _read_labels(path: FilePath) -> list[tuple[str, bool | None]]:
    name = display_name(path)
    rows = [(number, cells) for number, cells in read_table(path) if not _is_comment(cells)]
    start, id_column, label_column = _find_columns([cells for _, cells in rows], name)
    labels, words = [], set()
    for number, cells in rows[start:]:
        if start and cells == rows[start - 1][1]:
            continue
        id_, label = ((cells[at:] or [""])[0] for at in (id_column, label_column))
        if not id_.strip(">") or _word(label) not in _MEANING:
            problem = f"{label!r} is not a label" if label else f"{id_} has no label"
            raise TfpmError(
                f"{name}, line {number}: {problem if id_ else 'there is no id'}; "
                "use 1 or 0, yes or no, or NA to leave a protein out"
            )
        labels.append((as_text(id_.lstrip(">").split()[0]), _MEANING[_word(label)]))
        words.add(_word(label))
    for pair in _DISTINCT_CLASSES:
        if words.issuperset(pair):
            raise TfpmError(f"{name} has both {' and '.join(pair)}: use 1 and 0 for two classes")
    return labels


def _find_columns(rows: list[list[str]], name: str) -> tuple[int, int, int]:
    """Return the first row of data and the columns of ids and labels, under any title or header."""
    for index, cells in enumerate(rows[:50]):
        filled = [at for at, cell in enumerate(cells) if cell]
        names = [cell.lower().lstrip("# ") for cell in cells]
        ids = [names.index(word) for word in _ID_NAMES if word in names]
        labels = [names.index(word) for word in _LABEL_NAMES if word in names]
        if ids and len(filled) == 2:
            return index + 1, ids[0], sum(filled) - ids[0]
        if ids and labels and (len(labels) == 1 or "label" in names):
            return index + 1, ids[0], labels[0]
        if len(filled) == 2 and _word(cells[filled[1]]) in _MEANING:
            return index, filled[0], filled[1]
    raise TfpmError(
        f"{name} is not a table of labels: it needs two columns, an id and 1 or 0, "
        "or a header that names them `id` and `label`"
    )
