"""The PSSM of `psiblast -out_pssm`, and the `.smp` files of NCBI's CDD: ASN.1 as text."""

import re

import numpy as np

from tfpm_core.profiles.formats.ascii_pssm import LOWEST_SCORE
from tfpm_core.profiles.profile import PSSM_COLUMNS, Profile

# A letter's place here is its code in `ncbistdaa`, and its column among the scores.
_NCBI_ALPHABET = "-ABCDEFGHIKLMNPQRSTVWXYZU*OJ"
_TO_PSSM_COLUMNS = [_NCBI_ALPHABET.index(letter) for letter in PSSM_COLUMNS]

_QUOTED_TEXT = re.compile(r'"[^"]*"')
_QUERY_AS_LETTERS = re.compile(r'(?:ncbieaa|iupacaa)\s+"([^"]*)"')
_QUERY_AS_CODES = re.compile(r"ncbistdaa\s+'([^']*)'")
_SCORES = re.compile(r"finalData\s*\{\s*scores\s*\{([^}]*)\}")
_BY_ROW = re.compile(r"byRow\s+(\w+)")
_SCALING_FACTOR = re.compile(r"scalingFactor\s+(\d+)")


def parse_asn1_pssm(text: str) -> Profile:
    """Read the scores, on the scale and in the order of an ASCII PSSM.

    Raises:
        ValueError, IndexError: The text is damaged or cut short.
    """
    structure = _QUOTED_TEXT.sub("", text)
    if structure.count("{") != structure.count("}"):
        raise ValueError("the braces do not balance")

    letters = _field(_QUERY_AS_LETTERS, text).upper()
    if not letters:
        codes = bytes.fromhex(_field(_QUERY_AS_CODES, text))
        letters = "".join(_NCBI_ALPHABET[code] for code in codes)

    scores = np.array(_field(_SCORES, text).split(","), dtype=np.int64)
    # To NCBI, a "row" is a letter of the alphabet and a "column" is a position.
    if _field(_BY_ROW, text) == "TRUE":
        matrix = scores.reshape(-1, len(letters)).T
    else:
        matrix = scores.reshape(len(letters), -1)
    scaling_factor = max(int(_field(_SCALING_FACTOR, text) or 1), 1)

    sequence = letters.removesuffix("*")
    unscaled = np.rint(matrix[: len(sequence), _TO_PSSM_COLUMNS] / scaling_factor)
    return Profile("pssm", sequence, unscaled.clip(LOWEST_SCORE, -LOWEST_SCORE).astype(np.int16))


def _field(pattern: re.Pattern[str], text: str) -> str:
    """Return a value without the line breaks that wrap it, or nothing if it is absent."""
    found = pattern.search(text)
    return "".join(found[1].split()) if found else ""
