"""Give each protein its label from a table, by id."""

import logging
from collections.abc import Sequence
from typing import get_args

from tfpm_core.arguments import one_of
from tfpm_core.errors import TfpmError, some_of
from tfpm_core.io.ids import IdIndex, repeated
from tfpm_core.io.label_tables import LabelTable
from tfpm_core.io.label_words import HOW_TO_LABEL
from tfpm_core.records.choices import Unlisted
from tfpm_core.records.prediction import as_text

# One list may serve both a training set and a test set, so many of its rows may be for no protein.
_LEAST_SHARE_FITTING = 0.1

log = logging.getLogger(__name__)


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
    distinct_rows = dict.fromkeys(table.rows)
    for where, twice in (
        ("among the proteins", twice_among_proteins),
        ("in the table with different labels", repeated(row.id for row in distinct_rows)),
    ):
        if twice:
            raise TfpmError(
                f"the ids in {table.name} do not match; repeated {where}: {some_of(twice)}"
            )

    missing = [id_ for id_, match in zip(ids, matches, strict=True) if match is None]
    # A first row with a mistyped label looks like a title, and must not pass for an unlisted one.
    titles = IdIndex(map(as_text, table.titles))
    if mistyped := [id_ for id_ in missing if titles.find(id_)]:
        raise TfpmError(f"{table.name}: {mistyped[0]} has no usable label; {HOW_TO_LABEL}")
    unused = sorted(set(given).difference(matches))
    # If hardly a row fits, the ids are of another kind, and the unlisted are not negatives.
    hardly_fits = len(label_of) - len(unused) < _LEAST_SHARE_FITTING * len(label_of)
    if missing and (unlisted is None or hardly_fits):
        raise _missing_labels(table, missing, unused)
    if unused:
        log.warning(
            "%d row(s) of %s are for no protein here: %s", len(unused), table.name, some_of(unused)
        )

    label_of_unlisted = False if unlisted == "negative" else None
    known = [label_of[match] if match else label_of_unlisted for match in matches]
    warn_of_left_out(ids, known)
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


def warn_of_left_out(ids: Sequence[str], labels: Sequence[bool | None]) -> None:
    if left_out := [id_ for id_, label in zip(ids, labels, strict=True) if label is None]:
        log.warning("left out, since they have no label or NA: %s", some_of(left_out))
