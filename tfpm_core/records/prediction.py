"""A row of the prediction table. Each column is declared here, and nowhere else.

A field's type tells the table's reader what its cells may hold, and `Shown` tells the report how
to present it. Released columns keep their places, so a new one goes at the end.
"""

from typing import Annotated, Literal, NamedTuple

from tfpm_core.records.protein import Protein, Status

Call = Literal["yes", "no"]
Preference = Literal["methylated", "unmethylated", "indifferent"]


class Shown(NamedTuple):
    """How the report presents a column.

    Attributes:
        heading: The heading in the report's table.
        style: The function of the report's script that fills the cell.
        searched: Whether the search box looks in it.
    """

    heading: str
    style: Literal["text", "call", "region", "nearest", "domains"] = "text"
    searched: bool = False


class Prediction(NamedTuple):
    """One row of the prediction table. A cell that does not apply is None.

    The manual's page on input and output describes each column.
    """

    id: Annotated[str, Shown("Protein", searched=True)]
    length: Annotated[int, Shown("Length")]
    status: Status
    dbp_probability: Annotated[float | None, Shown("Binds DNA", "call")] = None
    dbp_call: Call | None = None
    tf_probability: Annotated[float | None, Shown("TF", "call")] = None
    tf_call: Call | None = None
    family: Annotated[str | None, Shown("Family", searched=True)] = None
    region_start: Annotated[int | None, Shown("Region", "region")] = None
    region_end: int | None = None
    methyl_probability: Annotated[float | None, Shown("Methylation", "call")] = None
    methyl_call: Preference | Literal["unknown"] | None = None
    note: Annotated[str | None, Shown("Note", searched=True)] = None
    methyl_nearest_tf: Annotated[
        str | None, Shown("Nearest measured TF", "nearest", searched=True)
    ] = None
    methyl_nearest_class: Preference | None = None
    subfamily: Annotated[str | None, Shown("Subfamily", searched=True)] = None
    domains: Annotated[str | None, Shown("Domains", "domains", searched=True)] = None


class Result(NamedTuple):
    """A row, with the protein that it describes."""

    protein: Protein
    row: Prediction


NOTE_SEPARATOR = "; "
PROBABILITY_DIGITS = 4

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a user's text as a formula.

    >>> as_text("=1+1"), as_text("P53")
    ("'=1+1", 'P53')
    """
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell


def blank_row(protein: Protein) -> Prediction:
    """Return a protein's row with no answers in it. A predictor adds them with `_replace`."""
    safe_id = as_text(protein.id)
    if safe_id != protein.id:
        protein = protein.warn("apostrophe added, so that a spreadsheet reads the id as text")
    return Prediction(
        id=safe_id,
        length=0 if protein.skipped else len(protein.sequence),
        status=protein.status,
        note=NOTE_SEPARATOR.join(protein.notes) or None,
    )
