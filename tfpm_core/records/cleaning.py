"""The rules that turn a user's text into a protein, or say why it cannot be scored."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfpm_core.records.protein import MAX_LENGTH, MIN_LENGTH, Protein
from tfpm_core.records.residues import AMINO_ACIDS

NUCLEOTIDES = "looks like nucleotides"

_STANDARD_RESIDUES = AMINO_ACIDS.encode()
_ILLEGAL_CHARACTER = re.compile(r"[^A-Za-z0-9\s*.~-]")
# What databases write in place of a sequence. Each word holds U or O, so no real protein spells it.
_PLACEHOLDER = re.compile("SEQUENCE|UNAVAILABLE|NOTAVAILABLE|NOTFOUND|UNKNOWN|PROTEIN|UNDEFINED")

_BASES = b"ACGTUN"
_AMBIGUOUS_BASES = b"RYKMSWBDHVX*"
_LARGEST_SHARE_OF_AMBIGUOUS_BASES = 0.1

# A run of letters that is longer than this is a stretch of sequence, not a word.
_LONGEST_WORD = 15
# A record whose only line is shorter than this may be a message, even in capitals.
_LONGEST_MESSAGE = 40


class RawRecord(NamedTuple):
    """A record as a reader found it.

    Attributes:
        header: The id and the description.
        lines: The lines of the sequence, without their line ends.
        line_numbers: Where each of those lines stands in the file.
        overlong: Whether the reader stopped keeping lines, because there were too many.
    """

    header: str
    lines: Sequence[str]
    line_numbers: Sequence[int]
    overlong: bool = False

    @classmethod
    def from_text(cls, header: str, sequence: str) -> "RawRecord":
        lines = [line.strip() for line in sequence.splitlines()]
        return cls(header, lines, range(1, len(lines) + 1))


def clean_protein(number: int, record: RawRecord) -> Protein:
    """Make the input's `number`th protein. A record that cannot be scored is marked as skipped."""
    words = record.header.split(maxsplit=1)
    protein = Protein(
        number,
        id=words[0] if words else f"record_{number}",
        description=words[1].strip() if len(words) > 1 else "",
        sequence="".join(record.lines),
    )
    if not words:
        protein = protein.warn("no id; named by position")
    if not (protein.sequence.isascii() and protein.sequence.isalpha()):
        if reason := _find_stray_text(record):
            return _discard(protein, reason)
        protein = _remove_layout(protein)
    if not protein.sequence.isupper():
        protein = protein._replace(sequence=protein.sequence.upper())
    return _judge_residues(protein, record.overlong)


def _discard(protein: Protein, reason: str) -> Protein:
    """Skip a record whose text must not be used as a sequence, even in a database."""
    return protein._replace(sequence="").skip(reason)


def _find_stray_text(record: RawRecord) -> str | None:
    """Describe the first line that holds anything but residues and their layout."""
    for number, line in zip(record.line_numbers, record.lines, strict=True):
        if illegal := _ILLEGAL_CHARACTER.search(line):
            return f"illegal character {illegal.group()!r} on line {number}"
        may_be_message = len(record.lines) == 1 and len(line) < _LONGEST_MESSAGE
        if _has_words(line) and (may_be_message or not line.isupper()):
            return f"text, not a sequence, on line {number}"
    return None


def _has_words(line: str) -> bool:
    """Tell prose from a sequence that is written in blocks, as GenBank and UniProt write it."""
    has_stops_or_gaps = re.search(r"[*~]|[.-]{2}", line)
    if " " not in line or has_stops_or_gaps:
        return False
    lengths = [len(word) for word in re.findall("[A-Za-z.-]+", line)]
    if len(lengths) < 2 or max(lengths) > _LONGEST_WORD:
        return False
    *whole_blocks, last_block = lengths
    is_in_blocks = len(set(whole_blocks)) == 1 and last_block <= whole_blocks[0]
    return not is_in_blocks


def _remove_layout(protein: Protein) -> Protein:
    """Remove blanks, digits, gaps and final stops. A stop inside the sequence stays as `*`."""
    text, removed = re.subn(r"[\s0-9]", "", protein.sequence)
    if removed:
        protein = protein.warn("blanks and digits removed")
    # A lone dot is a stop, as gffread writes it. Among other gaps, it is a gap.
    if re.search(r"[~-]|\.\.", text):
        text = re.sub("[.~-]", "", text)
        protein = protein.warn("alignment gaps removed")
    text = text.replace(".", "*").rstrip("*")
    if stops := text.count("*"):
        more = f" and {stops - 1} more" if stops > 1 else ""
        protein = protein.warn(f"internal stop at {text.index('*') + 1}{more}, read as X")
    return protein._replace(sequence=text)


def _looks_like_nucleotides(residues: bytes) -> bool:
    others = residues.translate(None, delete=_BASES)
    if len(others) > _LARGEST_SHARE_OF_AMBIGUOUS_BASES * len(residues):
        return False
    return not others.translate(None, delete=_AMBIGUOUS_BASES)


def _judge_residues(protein: Protein, overlong: bool) -> Protein:
    residues = protein.sequence.encode()
    if not residues and not overlong:
        return protein.skip("empty: no sequence")
    unusual = residues.translate(None, delete=_STANDARD_RESIDUES)
    if unusual:
        if _PLACEHOLDER.search(protein.sequence):
            return _discard(protein, "text, not a sequence")
        protein = protein._replace(sequence=protein.sequence.replace("*", "X"))
        if len(unusual) == len(residues):
            return protein.skip("no standard residues")
    if residues and _looks_like_nucleotides(residues):
        return protein.skip(NUCLEOTIDES)
    if overlong or len(residues) > MAX_LENGTH:
        return _discard(protein, f"too long: over {MAX_LENGTH:,} residues")
    if len(residues) < MIN_LENGTH:
        return protein.skip(f"too short: {len(residues)} residues, and {MIN_LENGTH} are needed")
    # Stops have a note of their own.
    if count := len(unusual) - unusual.count(b"*"):
        return protein.warn(f"{count} non-standard {'residue' if count == 1 else 'residues'}")
    return protein
