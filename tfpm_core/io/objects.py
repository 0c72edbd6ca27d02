"""Read proteins from Python objects: strings, mappings, Biopython records and pandas tables."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from tfpm_core.errors import TfpmError
from tfpm_core.io.fasta import COMMENT_MARKS
from tfpm_core.io.formats import read_records
from tfpm_core.io.tables import ID_HEADINGS, Row, plain_heading
from tfpm_core.records.cleaning import RawRecord
from tfpm_core.records.protein import Protein

NAME = "the input"

# A slash, or the ending of a sequence file. Dots alone may be stops or gaps.
_FILE_NAME = re.compile(
    r"(?i)[\w .-]*[/\\].*|.*\.(fasta|fas|fa|faa|fna|fsa|mfa|aa|pep|prot?|seq|txt|gz|bz2|xz|zst"
    r"|zip|gb|gbk|gbff|gff3?|embl|tsv|csv|xlsx)"
)
# No file system allows a longer name, so longer text need not be matched.
_LONGEST_FILE_NAME = 255
_BIOPYTHONS_MISSING_ID = "<unknown id>"


def is_instance(value: object, module: str, name: str) -> bool:
    """Tell whether `value` is of an optional library's class, without importing that library."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, getattr(library, name))


def is_missing(value: object) -> bool:
    """Tell whether a value is None, NaN or pandas's NA."""
    if isinstance(value, float):
        return value != value
    return value is None or value is getattr(sys.modules.get("pandas"), "NA", None)


def read_objects(source: Any) -> Iterator[RawRecord]:
    """Yield the records of any source of proteins that is not a file or a string."""
    if is_instance(source, "pandas", "DataFrame"):
        source = _sequences_by_id(source)
    if has_ids(source):
        return (_record_of(item, str(key)) for key, item in source.items())
    if isinstance(source, Protein) or _is_record(source) or _is_biopython_sequence(source):
        source = [source]
    if isinstance(source, bytes | bytearray) or not isinstance(source, Iterable):
        raise TfpmError(
            "the proteins must be a FASTA file, text, sequences or records, "
            f"not a {type(source).__name__}"
        )
    return _read_items(iter(source))


def has_ids(source: Any) -> bool:
    """Tell whether `source.items()` gives values by their ids."""
    if is_instance(source, "pandas", "Series"):
        # The index that pandas gives by default only counts the rows.
        index = source.index
        is_default = is_instance(index, "pandas", "RangeIndex") and index.name is None
        return not (is_default and (index.start, index.step) == (0, 1))
    return isinstance(source, Mapping)


def as_cell(value: object) -> str:
    """Return a value as a table would hold it."""
    return "NA" if is_missing(value) else str(value)


def rows_of_frame(frame: Any) -> Iterator[Row]:
    """Yield a DataFrame's header and rows, with its index first, as pandas would write them."""
    yield Row(1, [str(frame.index.name or ""), *map(str, frame.columns)])
    for line, values in enumerate(frame.itertuples(name=None), 2):
        yield Row(line, [as_cell(value) for value in values])


def _sequences_by_id(frame: Any) -> Any:
    """Return a DataFrame's sequences as a Series, indexed by its column of ids if it has one."""
    columns = {plain_heading(str(column)): column for column in frame.columns}
    if "sequence" not in columns:
        raise TfpmError(
            "the DataFrame needs a column `sequence`, with the ids in a column `id` or in its index"
        )
    id_heading = next((heading for heading in ID_HEADINGS if heading in columns), None)
    index_holds_names = frame.index.inferred_type == "string"
    if id_heading == "id" or (id_heading and not index_holds_names):
        frame = frame.set_index(frame[columns[id_heading]].astype(str))
    return frame[columns["sequence"]]


def _read_items(items: Iterator[object]) -> Iterator[RawRecord]:
    """Read an iterable that holds either the lines of a FASTA, or one protein in each item."""
    opening: list[object] = []
    for item in items:
        opening.append(item)
        if not isinstance(item, str) or (item.strip() and not item.startswith(COMMENT_MARKS)):
            break
    everything = chain(opening, items)
    if opening and _is_header(opening[-1]):
        yield from read_records(_fasta_lines(everything), NAME)
        return
    for number, item in enumerate(everything, 1):
        yield _record_of(item, f"record_{number}")


def _fasta_lines(items: Iterable[object]) -> Iterator[str]:
    for item in items:
        if not isinstance(item, str):
            raise TfpmError(f"{NAME} mixes lines of FASTA with a {type(item).__name__}")
        for line in re.split(r"\r\n?|\n", item.rstrip("\r\n")):
            yield line + "\n"


def _record_of(item: Any, header: str) -> RawRecord:
    """Make a record of one protein. `header` names it, unless it has an id of its own."""
    if isinstance(item, Protein):
        return RawRecord.from_text(f"{item.id} {item.description}", item.sequence)
    if isinstance(item, tuple | list) and len(item) == 2:
        name, item = item
        header = str(name)
    elif _is_record(item) and item.id != _BIOPYTHONS_MISSING_ID:
        description = str(getattr(item, "description", "")).removeprefix(str(item.id))
        header = f"{item.id} {description}"
    return RawRecord.from_text(header, _sequence_of(item.seq if _is_record(item) else item))


def _sequence_of(item: object) -> str:
    if is_missing(item):
        return ""
    if _is_biopython_sequence(item):
        return str(item)
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _names_a_file(item)):
        raise TfpmError(f"{item} names a file, where a sequence belongs: give one file at a time")
    if not isinstance(item, str):
        raise TfpmError(f"{NAME} holds a {type(item).__name__}, where a sequence belongs")
    if _is_header(item):
        raise TfpmError(
            f"{NAME} mixes sequences with FASTA text: give a file, or start with a header line"
        )
    return item


def _names_a_file(text: str) -> bool:
    text = text.strip()
    looks_like_one = len(text) <= _LONGEST_FILE_NAME and _FILE_NAME.fullmatch(text)
    return bool(looks_like_one) or os.path.isfile(text)


def _is_header(item: object) -> bool:
    return isinstance(item, str) and item.lstrip("\ufeff \t\r\n").startswith(">")


def _is_record(item: object) -> bool:
    return hasattr(item, "seq") and hasattr(item, "id")


def _is_biopython_sequence(item: object) -> bool:
    return is_instance(item, "Bio.Seq", "Seq") or is_instance(item, "Bio.Seq", "MutableSeq")
