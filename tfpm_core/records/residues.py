"""The amino-acid alphabet, and sequences as arrays."""

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
# The code of X, and of every other letter that is not a standard amino acid.
UNKNOWN = len(AMINO_ACIDS)

_CODE_OF_BYTE = bytes(
    AMINO_ACIDS.index(letter) if letter in AMINO_ACIDS else UNKNOWN
    for letter in map(chr, range(256))
)


def encode(sequence: str) -> NDArray[np.uint8]:
    """Return each residue's index in AMINO_ACIDS, or UNKNOWN for any other letter.

    >>> encode("ACYX").tolist()
    [0, 1, 19, 20]
    """
    return np.frombuffer(sequence.encode("ascii").translate(_CODE_OF_BYTE), dtype=np.uint8)
