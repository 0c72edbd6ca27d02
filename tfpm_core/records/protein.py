"""A protein, as every stage sees it."""

import hashlib
from typing import Literal, NamedTuple

Status = Literal["ok", "warning", "skipped"]

MIN_LENGTH = 10
MAX_LENGTH = 100_000
ID_REPEATS = "id repeats record"

_FASTA_LINE_WIDTH = 60


class Protein(NamedTuple):
    """One record of the input.

    Attributes:
        number: Its place in the input, counted from 1. Unlike the id, it never repeats.
        id: The header's first word.
        description: The rest of the header.
        sequence: Upper-case letters.
        notes: What was mended or is in doubt. For a skipped record, the first note says why.
        skipped: Whether the record cannot be scored. It still gets a row in every table.
    """

    number: int
    id: str
    description: str
    sequence: str
    notes: tuple[str, ...] = ()
    skipped: bool = False

    @property
    def status(self) -> Status:
        if self.skipped:
            return "skipped"
        return "warning" if self.notes else "ok"

    @property
    def repeats_id(self) -> bool:
        """Whether an earlier record of its input has the same id."""
        return any(note.startswith(ID_REPEATS) for note in self.notes)

    def warn(self, note: str) -> "Protein":
        """Return a copy with one more note."""
        return self._replace(notes=(*self.notes, note))

    def skip(self, reason: str) -> "Protein":
        """Return a copy that will not be scored."""
        return self._replace(notes=(reason, *self.notes), skipped=True)

    def as_fasta(self) -> str:
        lines = [f">{self.id} {self.description}".rstrip()]
        for start in range(0, len(self.sequence), _FASTA_LINE_WIDTH):
            lines.append(self.sequence[start : start + _FASTA_LINE_WIDTH])
        return "\n".join(lines) + "\n"


def digest(sequence: str) -> bytes:
    """Identify a sequence in archives and model files."""
    return hashlib.sha256(sequence.encode()).digest()
