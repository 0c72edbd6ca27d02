"""The `.hhm` file of HH-suite.

After a header, each position has a line with its residue, its number and 20 emission values, and
then a line of transitions, which is not read.
"""

import re

import numpy as np

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.profile import COLUMN_COUNT, IMPOSSIBLE, Profile

_LENGTH = re.compile(r"^LENG\s+(\d+)", re.MULTILINE)
_HEADING = re.compile(r"^HMM\s+A\s+C\s", re.MULTILINE)
_EMISSION_LINE = re.compile(r"\n([A-Za-z].*)")
_EMISSION_COLUMNS = range(2, 2 + COLUMN_COUNT)
_END = "//"


def parse_hhm(text: str) -> Profile:
    """Read the emission values.

    Raises:
        TfpmError: Rows are missing.
        ValueError: The text is damaged in another way.
    """
    declared = _LENGTH.search(text)
    heading = _HEADING.search(text)
    if not declared or not heading:
        raise ValueError("the header is incomplete")
    length = int(declared[1])
    lines = _EMISSION_LINE.findall(text, heading.end())
    if not lines or len(lines) != length or not text.rstrip().endswith(_END):
        raise TfpmError(f"the profile is cut short: {len(lines)} rows for {length} residues")

    sequence = "".join(line[0] for line in lines).upper()
    numeric_lines = [line.replace("*", str(IMPOSSIBLE)) for line in lines]
    values = np.loadtxt(
        numeric_lines, dtype=np.uint32, usecols=_EMISSION_COLUMNS, comments=None, ndmin=2
    )
    return Profile("hmm", sequence, np.minimum(values, IMPOSSIBLE).astype(np.int16))
