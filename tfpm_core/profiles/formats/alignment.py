"""Multiple alignments: A3M, and aligned FASTA with its variant A2M."""

import re
from typing import NamedTuple

from tfpm_core.errors import TfpmError
from tfpm_core.io.fasta import COMMENT_MARKS, read_fasta

# HH-suite stores secondary structure and a consensus as if they were sequences.
_ANNOTATION_NAME = re.compile(r"(ss|sa|aa)_(dssp|pred|conf)\b|Consensus\b|\S*_consensus\b")
_NOT_A_LETTER = re.compile(r"[^A-Za-z]")
# In A3M, only capitals and dashes are columns.
_NOT_AN_A3M_COLUMN = re.compile(r"[^A-Z-]")


class Alignment(NamedTuple):
    """Aligned sequences.

    Attributes:
        has_columns: Whether the rows are of one length, so that any of them can be the query. In
            A3M they are not: the first is the query, and lower case marks the others' insertions.
    """

    rows: list[str]
    has_columns: bool

    def queries(self) -> list[str]:
        """List the sequences that this can give a profile of, in the order of their rows."""
        rows = self.rows if self.has_columns else self.rows[:1]
        return [_NOT_A_LETTER.sub("", row).upper() for row in rows]

    def as_a3m(self, query_row: int) -> str:
        """Write the alignment as A3M, with one column for each residue of the row `query_row`."""
        query = self.rows[query_row]
        rows = [query, *self.rows[:query_row], *self.rows[query_row + 1 :]]
        if self.has_columns:
            rows = [_on_columns_of(query, row) for row in rows]
        return "".join(f">s{number}\n{row}\n" for number, row in enumerate(rows, 1))


def _on_columns_of(query: str, row: str) -> str:
    """Rewrite an aligned row as A3M, where a residue opposite a gap in the query is in lower case.

    >>> _on_columns_of("MK--V.A", "m-LG~.S")
    'M-lg-S'
    """
    letters = []
    for in_query, in_row in zip(query, row, strict=True):
        if in_query.isalpha():
            letters.append(in_row.upper() if in_row.isalpha() else "-")
        elif in_row.isalpha():
            letters.append(in_row.lower())
    return "".join(letters)


def is_alignment(text: str) -> bool:
    """Tell whether text starts as FASTA does."""
    start = text.lstrip()
    while start.startswith(COMMENT_MARKS):
        _, _, rest = start.partition("\n")
        start = rest.lstrip()
    return start.startswith(">")


def parse_alignment(text: str) -> Alignment:
    """Read an alignment, without its rows of annotation.

    Raises:
        TfpmError: The sequences are not aligned, the last one is cut short, or an A3M does not
            start with its query.
    """
    rows = [
        "".join("".join(record.lines).split())
        for record in read_fasta(text.splitlines(keepends=True), "the alignment")
        if not _ANNOTATION_NAME.match(record.header)
    ]
    if not rows:
        raise TfpmError("the alignment has no sequences")
    if all(len(row) == len(rows[0]) for row in rows):
        return Alignment(rows, has_columns=True)
    widths = [len(_NOT_AN_A3M_COLUMN.sub("", row)) for row in rows]
    for number, width in enumerate(widths, 1):
        if width != widths[0] or not width:
            raise TfpmError(
                f"not an alignment, or cut short: sequence {number} has {width} columns, "
                f"and the first has {widths[0]}"
            )
    if "-" in rows[0] or not rows[0].isupper():
        raise TfpmError("the first sequence of an A3M must have no gaps or insertions")
    return Alignment(rows, has_columns=False)
