"""Read FASTA as people save it: with titles, comments, any line ends, or joined by `cat`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tfpm_core.errors import TfpmError
from tfpm_core.records.cleaning import RawRecord
from tfpm_core.records.protein import MAX_LENGTH

COMMENT_MARKS = ("#", ";", "!")

_BYTE_ORDER_MARK = "\ufeff"
# Text that has no header in this many lines is refused without reading on.
_MOST_LINES_BEFORE_A_HEADER = 2000
# This leaves room for the gaps, blanks and numbers of the longest protein that is scored.
_MOST_CHARACTERS = 10 * MAX_LENGTH
# If a file has no final line end, `cat` puts the next file's header on its last line.
_JOINED_HEADER = re.compile(
    r"(?P<sequence>[A-Za-z0-9* \t.-]*[A-Za-z0-9*.][ \t]*)\ufeff?(?P<header>>\s*\w.*)"
)
# Above the first header, such a line is a sequence that lost its header, and not a title.
_BARE_SEQUENCE = re.compile(r"[A-Za-z]{20,}\*?")


@dataclass
class _OpenRecord:
    """A record whose lines are being read. The text above the first header has no `header`."""

    header: str | None = None
    lines: list[str] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)
    characters: int = 0

    def add(self, number: int, line: str) -> None:
        if self.characters <= _MOST_CHARACTERS:
            self.lines.append(line)
            self.line_numbers.append(number)
            self.characters += len(line)

    def close(self) -> RawRecord:
        overlong = self.characters > _MOST_CHARACTERS
        return RawRecord(self.header or "", self.lines, self.line_numbers, overlong)


def read_fasta(text: Iterable[str], name: str) -> Iterator[RawRecord]:
    """Yield the records of the file called `name`, from its lines with their line ends.

    Raises:
        TfpmError: There is text, but no header.
    """
    record = _OpenRecord()
    has_title = False
    for number, line in _content_lines(text):
        if line[0] == ">":
            if record.header is not None or record.lines:
                yield record.close()
            record = _OpenRecord(header=line[1:])
        elif record.header is not None:
            record.add(number, line)
        elif number > _MOST_LINES_BEFORE_A_HEADER:
            has_title = True
            break
        elif record.lines or _BARE_SEQUENCE.fullmatch(line):
            record.add(number, line)
        else:
            has_title = True

    if record.header is not None:
        yield record.close()
    elif has_title or record.lines:
        raise TfpmError(f'{name} has no ">" header line, so it is not FASTA')


def _content_lines(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each header and each line of sequence with its number, and no comment or blank line."""
    is_inside_header = False
    for number, piece in enumerate(text, 1):
        # A very long line comes in pieces. The rest of a header must not be read as sequence.
        if is_inside_header:
            is_inside_header = not piece.endswith("\n")
            continue
        line = piece.strip()
        if line.isalpha():
            yield number, line
            continue
        line = line.lstrip(_BYTE_ORDER_MARK)
        if not line or line.startswith(COMMENT_MARKS):
            continue
        if ">" in line and (joined := _JOINED_HEADER.match(line)):
            yield number, joined["sequence"]
            line = joined["header"]
        is_inside_header = line[0] == ">" and not piece.endswith("\n")
        yield number, line
