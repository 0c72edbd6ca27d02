"""The marks by which `merge` knows where a part's row belongs, and which model wrote it.

In a part, a record's id is its number in the whole input and a digest of its sequence, since the
user's ids may repeat. `predict` notes its model's fingerprint in the rows of such records.
"""

import re

from tfpm_core.models.model import Model
from tfpm_core.records.prediction import NOTE_SEPARATOR, Prediction, Result
from tfpm_core.records.protein import Protein, digest

_DIGEST_DIGITS = 8
_PART_ID = re.compile(rf"(?P<number>\d+)_(?P<digest>[0-9a-f]{{{_DIGEST_DIGITS}}})")
_MODEL_NOTE = "scored by model "


def id_in_part(protein: Protein) -> str:
    return f"{protein.number}_{_short_digest(protein)}"


def number_in_whole(row: Prediction) -> int | None:
    """Return the number of the record that a part's row describes, or None for any other row."""
    found = _PART_ID.fullmatch(row.id)
    return int(found["number"]) if found else None


def mark_with_model(result: Result, model: Model) -> Result:
    """Note the model in the row of a record from `split`. Any other row stays as it is."""
    protein, row = result
    found = _PART_ID.fullmatch(protein.id)
    if not found or found["digest"] != _short_digest(protein):
        return result
    notes = [*notes_of(row), _MODEL_NOTE + model.fingerprint]
    return Result(protein, row._replace(note=NOTE_SEPARATOR.join(notes)))


def model_mark(row: Prediction) -> str | None:
    """Return the note that names a row's model. Release 0.2.0 wrote none."""
    return next((note for note in notes_of(row) if note.startswith(_MODEL_NOTE)), None)


def notes_of(row: Prediction) -> list[str]:
    return row.note.split(NOTE_SEPARATOR) if row.note else []


def _short_digest(protein: Protein) -> str:
    return digest(protein.sequence).hex()[:_DIGEST_DIGITS]
