"""The PSSM of `psiblast -out_ascii_pssm`, in the layouts of every version of BLAST.

A row has a position, a residue and 20 scores. In most versions 20 percentages and two more numbers
follow.
"""

import re

import numpy as np
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.profile import COLUMN_COUNT, PSSM_COLUMNS, Profile

# This stands for minus infinity, which old versions print as `-I`.
LOWEST_SCORE = -99

_HEADING = re.compile(r"[ \t]+".join(PSSM_COLUMNS) + r"(?P<more_columns>.*)")
_ROW = re.compile(r"\n[ \t]*(\d+[ \t]+[A-Za-z*][ \t].*)")
# The last percentage is read only to show that the row is not cut short among its scores.
_FIELDS = np.dtype(
    [
        ("position", np.int32),
        ("residue", "S1"),
        ("scores", np.int16, COLUMN_COUNT),
        ("last", np.int16),
    ]
)
_COLUMNS_BEFORE_SCORES = 2


def parse_ascii_pssm(text: str) -> Profile:
    """Read the matrix. A last row for the stop sign `*` is dropped, as that sign is from a protein.

    Raises:
        TfpmError: The text is no PSSM, or one of its rows is damaged or missing.
    """
    heading = _HEADING.search(text)
    if not heading:
        raise TfpmError("not a PSSM, an HH-suite profile or an aligned FASTA")
    has_percentages = bool(heading["more_columns"].strip())
    rows = _ROW.findall(text, heading.end())
    if not rows:
        raise _damaged_at(1)
    try:
        table = _read_rows(rows, has_percentages)
    except ValueError:
        table = _read_old_or_damaged_rows(rows, has_percentages)

    misplaced = np.flatnonzero(table["position"] != np.arange(1, len(table) + 1))
    if len(misplaced):
        raise _damaged_at(misplaced[0] + 1)
    sequence = table["residue"].tobytes().decode().upper().removesuffix("*")
    return Profile("pssm", sequence, np.ascontiguousarray(table["scores"][: len(sequence)]))


def _read_rows(rows: list[str], has_percentages: bool) -> NDArray[np.void]:
    last_score = _COLUMNS_BEFORE_SCORES + COLUMN_COUNT - 1
    last = last_score + COLUMN_COUNT if has_percentages else last_score
    columns = [*range(last_score + 1), last]
    return np.loadtxt(rows, dtype=_FIELDS, usecols=columns, comments=None, ndmin=1)


def _read_old_or_damaged_rows(rows: list[str], has_percentages: bool) -> NDArray[np.void]:
    # Old versions give a score three characters, so that 5, -10 and -11 run together as `5-10-11`.
    rows = [row.replace("-I", str(LOWEST_SCORE)).replace("-", " -") for row in rows]
    try:
        return _read_rows(rows, has_percentages)
    except ValueError:
        # Reading the rows one by one is slow, but it finds the one to name.
        for number, row in enumerate(rows, 1):
            try:
                _read_rows([row], has_percentages)
            except ValueError as error:
                raise _damaged_at(number) from error
        raise


def _damaged_at(row: int) -> TfpmError:
    return TfpmError(f"row {row} of the profile is damaged or cut short")
