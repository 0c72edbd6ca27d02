"""The amino-acid alphabet, and sequences as arrays."""

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN = len(AMINO_ACIDS)

_CODES = bytes(AMINO_ACIDS.find(chr(byte)) % (UNKNOWN + 1) for byte in range(256))


def encode(sequence: str) -> NDArray[np.uint8]:
    """Return each residue's index in AMINO_ACIDS, or UNKNOWN for any other letter.

    >>> encode("ACYX").tolist()
    [0, 1, 19, 20]
    """
    return np.frombuffer(sequence.encode("ascii").translate(_CODES), dtype=np.uint8)
