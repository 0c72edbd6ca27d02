"""A protein record, and the rules that turn a user's text into one."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from tfpm_core.residues import AMINO_ACIDS
from tfpm_core.vocabulary import Status

MIN_LENGTH = 10
MAX_LENGTH = 100_000
NUCLEOTIDES = "looks like nucleotides"

_STANDARD = AMINO_ACIDS.encode()
_ILLEGAL = re.compile(r"[^A-Za-z0-9\s*.~-]")
# each holds U or O, so no real protein spells it
_PLACEHOLDER = re.compile("SEQUENCE|UNAVAILABLE|NOTAVAILABLE|NOTFOUND|UNKNOWN|PROTEIN|UNDEFINED")


class Protein(NamedTuple):
    """One input record. `number` counts from 1; `notes` say what was mended, or why not."""

    number: int
    id: str
    description: str
    sequence: str
    notes: tuple[str, ...] = ()
    skipped: bool = False

    @property
    def status(self) -> Status:
        return "skipped" if self.skipped else "warning" if self.notes else "ok"

    def warn(self, note: str) -> "Protein":
        return self._replace(notes=(*self.notes, note))

    def skip(self, reason: str) -> "Protein":
        return self._replace(notes=(reason, *self.notes), skipped=True)

    def as_fasta(self) -> str:
        lines = (self.sequence[at : at + 60] for at in range(0, len(self.sequence), 60))
        return "\n".join([f">{self.id} {self.description}".rstrip(), *lines, ""])


def digest(sequence: str) -> bytes:
    """Identify a sequence in archives and model cards."""
    return hashlib.sha256(sequence.encode()).digest()


def clean_protein(number: int, header: str, lines: Sequence[tuple[int, str]]) -> Protein:
    """Make a record from its header and its numbered sequence lines."""
    id_, description, *_ = [*header.split(None, 1), "", ""]
    protein = Protein(number, id_, description.strip(), "".join([line for _, line in lines]))
    if not id_:
        protein = protein._replace(id=f"record_{number}").warn("no id; named by position")
    if not (protein.sequence.isascii() and protein.sequence.isalpha()):
        protein = _remove_layout(protein, lines)
        if protein.skipped:
            return protein
    return _judge_residues(protein._replace(sequence=protein.sequence.upper()))


def _reads_as_words(line: str, alone: bool) -> bool:
    """Tell prose from a sequence in blocks, whose words are long or of one length."""
    lengths = [len(word) for word in re.findall("[A-Za-z.-]+", line) if " " in line]
    if len(lengths) < 2 or max(lengths) > 15 or re.search(r"[*~]|[.-]{2}", line):
        return False
    in_blocks = len(set(lengths[:-1])) == 1 and lengths[-1] <= lengths[0]
    return not in_blocks and (alone or not line.isupper())


def _remove_layout(protein: Protein, lines: Sequence[tuple[int, str]]) -> Protein:
    """Deal with blanks, digits, gaps and stops, and skip a record that holds anything else."""
    for line_number, line in lines:
        if illegal := _ILLEGAL.search(line):
            reason = f"illegal character {illegal.group()!r} on line {line_number}"
            return protein._replace(sequence="").skip(reason)
        if _reads_as_words(line, alone=len(lines) == 1 and len(line) < 40):
            reason = f"text, not a sequence, on line {line_number}"
            return protein._replace(sequence="").skip(reason)

    text, removed = re.subn(r"[\s0-9]", "", protein.sequence)
    if removed:
        protein = protein.warn("blanks and digits removed")
    # a lone dot is a stop, as gffread writes it; among other gaps it is a gap
    if re.search(r"[~-]|\.\.", text):
        text = re.sub("[.~-]", "", text)
        protein = protein.warn("alignment gaps removed")
    text = text.replace(".", "*").rstrip("*")
    if stops := text.count("*"):
        more = f" and {stops - 1} more" if stops > 1 else ""
        protein = protein.warn(f"internal stop at {text.index('*') + 1}{more}, read as X")
    return protein._replace(sequence=text)


def _looks_like_nucleotides(residues: bytes) -> bool:
    others = residues.translate(None, b"ACGTUN")
    return len(others) <= len(residues) / 10 and not others.translate(None, b"RYKMSWBDHVX*")


def _judge_residues(protein: Protein) -> Protein:
    residues = protein.sequence.encode()
    if not residues:
        return protein.skip("empty: no sequence")
    if unusual := residues.translate(None, _STANDARD):
        if _PLACEHOLDER.search(protein.sequence):
            return protein._replace(sequence="").skip("text, not a sequence")
        protein = protein._replace(sequence=protein.sequence.replace("*", "X"))
    if len(unusual) == len(residues):
        return protein.skip("no standard residues")
    if _looks_like_nucleotides(residues):
        return protein.skip(NUCLEOTIDES)
    if len(residues) < MIN_LENGTH:
        return protein.skip(f"too short: {len(residues)} residues, and {MIN_LENGTH} are needed")
    if len(residues) > MAX_LENGTH:
        return protein._replace(sequence="").skip(f"too long: over {MAX_LENGTH:,} residues")
    if count := len(unusual.replace(b"*", b"")):
        return protein.warn(f"{count} non-standard residue{'s' * (count > 1)}")
    return protein
