"""Refuse an output that would destroy an input, another output or someone's sequences.

Every stage calls `check_outputs` first, so the command, Python and Galaxy are all protected.
"""

import io
import os
import stat
import zipfile
from collections.abc import Iterable
from itertools import islice

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.fasta import COMMENT_MARKS
from tfpm_core.io.formats import GFF, format_starting_with
from tfpm_core.io.outputs import check_writable, descriptor_of, is_stream
from tfpm_core.io.text import is_standard_stream, read_lines

_STANDARD_INPUT = 0
# Comments or a title may stand above the first record.
_LINES_SAMPLED = 50
_ENDINGS_OF_SEQUENCES = (".faa", ".fna", ".fa", ".fasta", ".gbff")


def check_outputs(
    inputs: Iterable[object],
    outputs: Iterable[FilePath | None],
    *,
    fasta_outputs: Iterable[FilePath | None] = (),
) -> None:
    """Refuse outputs that cannot be written, or that would replace what should be kept.

    Args:
        inputs: What the stage reads. Paths and open files count, and all else is passed over.
        outputs: The files that it writes, with None for one that was not asked for.
        fasta_outputs: Further outputs, which hold sequences and so may replace a sequence file.
    """
    read = [status for status in map(_status_of_input, inputs) if status]
    results = [path for path in outputs if path is not None]
    written = results + [path for path in fasta_outputs if path is not None]
    for index, path in enumerate(written):
        check_writable(path)
        status = _status_of_output(path)
        if status and any(os.path.samestat(status, other) for other in read):
            raise TfpmError(f"the output {path} is also an input; choose another name")
        if any(_collide(path, earlier) for earlier in written[:index]):
            raise TfpmError(f"the output {path} is also another output; choose another name")
    for path in results:
        if _holds_sequences(path):
            raise TfpmError(
                f"the output {path} is a file of sequences, which would be lost; "
                "choose another name, or delete it first"
            )


def check_not_being_read(fasta_outputs: Iterable[FilePath | None]) -> None:
    """Refuse a sequence file that the program has open, as a parser that hides its name does."""
    if existing := [path for path in fasta_outputs if path and _holds_sequences(path)]:
        import psutil

        open_files = [file.path for file in psutil.Process().open_files()]
        check_outputs(open_files, [], fasta_outputs=existing)


def _status_of_input(source: object) -> os.stat_result | None:
    if isinstance(source, str | os.PathLike):
        return _status_of_file(_STANDARD_INPUT if is_standard_stream(source) else source)
    if isinstance(source, io.IOBase):
        try:
            return _status_of_file(source.fileno())
        except (OSError, ValueError):  # It is in memory, or closed.
            return None
    return None


def _status_of_output(path: FilePath) -> os.stat_result | None:
    descriptor = descriptor_of(path)
    return _status_of_file(path if descriptor is None else descriptor)


def _status_of_file(file: FilePath | int) -> os.stat_result | None:
    """Identify a regular file under any of its names. A pipe or a terminal has nothing to lose."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _collide(first: FilePath, second: FilePath) -> bool:
    if descriptor_of(first) is not None and descriptor_of(second) is not None:
        # Two descriptors may lead to one log, and both are appended to it.
        return descriptor_of(first) == descriptor_of(second)
    one, other = _status_of_output(first), _status_of_output(second)
    if one and other:
        return os.path.samestat(one, other)
    place = os.path.realpath(first)
    return place == os.path.realpath(second) and place != os.devnull


def _holds_sequences(path: FilePath) -> bool:
    if is_stream(path) or not os.path.isfile(path):
        return False
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return any(name.endswith(_ENDINGS_OF_SEQUENCES) for name in archive.namelist())
        lines = read_lines(path)
        for line in islice(lines, _LINES_SAMPLED):
            found = format_starting_with(line)
            if found == GFF:  # Prokka and Bakta put the genome below its features.
                return any(later.startswith("##FASTA") for later in lines)
            if found:
                return found.holds_sequences
            if "\t" in line and not line.startswith(COMMENT_MARKS):  # It is a table.
                return False
    except (TfpmError, zipfile.BadZipFile):  # It is not text: an image or a model.
        return False
    return False
