"""Parse the text that PSI-BLAST and HH-suite write."""

import re

import numpy as np
from numpy.typing import ArrayLike

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.profile import IMPOSSIBLE, PSSM_COLUMNS, Kind, Profile

_PSSM_HEADING = re.compile(r"^\s*" + r"\s+".join(PSSM_COLUMNS) + r"(.*)$", re.MULTILINE)
_PSSM_ROW = re.compile(r"\s*(\d{1,7})\s+([A-Za-z*])\s(.*)")
# old layouts fuse "5-10-11", and print minus infinity as "-I"
_PSSM_VALUE = re.compile(r"-?\d+\.\d+|-?\d{1,4}|-I")
_MINUS_INFINITY = -99
_NCBI_ALPHABET = "-ABCDEFGHIKLMNPQRSTVWXYZU*OJ"


def parse_profile(text: str) -> Profile:
    """Read an ASCII PSSM, an ASN.1 PSSM or an `.hhm` file, whichever `text` is.

    Raises:
        TfpmError: it is none of these, or it is cut short or damaged.
    """
    try:
        if text.lstrip().startswith("PssmWithParameters"):
            return _parse_asn1(text)
        if text.lstrip().startswith("HHsearch"):
            return _parse_hhm(text)
        return _parse_ascii_pssm(text)
    except (ValueError, IndexError, OverflowError) as error:
        raise TfpmError("the profile is damaged or cut short") from error


def _profile(kind: Kind, letters: str, rows: ArrayLike) -> Profile:
    values = np.array(rows, dtype=np.int16)
    if values.shape != (len(letters), 20):
        raise ValueError("rows are missing")
    return Profile(kind, letters.upper(), values)


def _parse_ascii_pssm(text: str) -> Profile:
    heading = _PSSM_HEADING.search(text)
    if not heading:
        raise TfpmError("not a PSSM or an HH-suite profile")
    # where percentages follow the scores, their presence shows that the last score is whole
    needed = 40 if heading[1].strip() else 20
    letters = []
    rows: list[list[int]] = []
    for line in text[heading.end() :].splitlines():
        if row := _PSSM_ROW.match(line):
            fields = _PSSM_VALUE.findall(row[3])
            if len(fields) < needed or int(row[1]) != len(rows) + 1:
                raise TfpmError(f"row {len(rows) + 1} of the profile is damaged or cut short")
            letters.append(row[2])
            rows.append([_MINUS_INFINITY if field == "-I" else int(field) for field in fields[:20]])
    if letters[-1] == "*":
        del letters[-1], rows[-1]
    return _profile("pssm", "".join(letters), rows)


def _parse_asn1(text: str) -> Profile:
    def field(pattern: str, default: str | None = None) -> str:
        found = re.search(pattern, text)
        if not found and default is None:
            raise ValueError(pattern)
        return "".join(found[1].split()) if found else str(default)

    structure = re.sub(r'"[^"]*"', "", text)
    if structure.count("{") != structure.count("}"):
        raise ValueError("unbalanced")
    letters = field(r'ncbieaa\s+"([^"]*)"', "") or "".join(
        _NCBI_ALPHABET[code] for code in bytes.fromhex(field(r"ncbistdaa\s+'([^']*)'"))
    )
    scores = np.array(field(r"finalData\s*\{\s*scores\s*\{([^}]*)\}").split(","), dtype=np.int64)
    by_row = field(r"byRow\s+(\w+)", "FALSE") == "TRUE"
    matrix = scores.reshape(-1, len(letters)).T if by_row else scores.reshape(len(letters), -1)
    matrix = matrix[:, [_NCBI_ALPHABET.index(letter) for letter in PSSM_COLUMNS]]
    scaled = np.rint(matrix / max(int(field(r"scalingFactor\s+(\d+)", "1")), 1))
    letters = letters.removesuffix("*")
    return _profile("pssm", letters, scaled[: len(letters)].clip(_MINUS_INFINITY, 99))


def _parse_hhm(text: str) -> Profile:
    length = re.search(r"^LENG\s+(\d+)", text, re.MULTILINE)
    start = re.search(r"^HMM\s+A\s+C\s", text, re.MULTILINE)
    if not length or not start:
        raise ValueError("no header")
    states = [line.split() for line in text[start.end() :].splitlines()[1:] if line[:1].isalpha()]
    if len(states) != int(length[1]) or not text.rstrip().endswith("//"):
        raise TfpmError(f"the profile is cut short: {len(states)} rows for {length[1]} residues")
    rows = [
        [IMPOSSIBLE if value == "*" else min(int(value), IMPOSSIBLE) for value in state[2:22]]
        for state in states
    ]
    return _profile("hmm", "".join(state[0] for state in states), rows)
