"""A profile of one protein, as its program wrote it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfpm_core.records.choices import Engine, ProfileKind
from tfpm_core.records.residues import AMINO_ACIDS

# PSI-BLAST prints its columns in this order. HH-suite's are in the order of AMINO_ACIDS.
PSSM_COLUMNS = "ARNDCQEGHILKMFPSTWYV"
COLUMN_COUNT = len(AMINO_ACIDS)
# This value stands for HH-suite's `*`, a probability of zero.
IMPOSSIBLE = np.iinfo(np.int16).max

KIND_NAMES: dict[ProfileKind, str] = {"pssm": "PSI-BLAST PSSMs", "hmm": "HMM profiles"}
ENGINE_OF_KIND: dict[ProfileKind, Engine] = {"pssm": "psiblast", "hmm": "hhblits"}
KIND_OF_ENGINE = {engine: kind for kind, engine in ENGINE_OF_KIND.items()}

# HH-suite writes a probability p as the whole number -1000 log2(p).
_HMM_SCALE = -1000
_TO_ALPHABETICAL = [PSSM_COLUMNS.index(letter) for letter in AMINO_ACIDS]


class Profile(NamedTuple):
    """A matrix with a row for each residue and a column for each amino acid.

    Attributes:
        values: For a PSSM, log-odds scores in the order of PSSM_COLUMNS. For an HMM,
            -1000 log2(p) of the emission probabilities, in the order of AMINO_ACIDS.
    """

    kind: ProfileKind
    sequence: str
    values: NDArray[np.int16]

    def probabilities(self) -> NDArray[np.float64]:
        """Return values from 0 to 1, in the order of AMINO_ACIDS.

        A PSSM's score s becomes 1 / (1 + e^-s).
        """
        if self.kind == "hmm":
            return np.where(self.values == IMPOSSIBLE, 0, np.exp2(self.values / _HMM_SCALE))
        scores = self.values[:, _TO_ALPHABETICAL]
        # This form of the logistic function cannot overflow.
        logistic: NDArray[np.float64] = 0.5 + 0.5 * np.tanh(scores / 2)
        return logistic


def is_same_protein(given: str, written: str) -> bool:
    """Tell whether a sequence that a program wrote is the one that it was given.

    Programs rewrite non-standard letters, so those match any letter.

    >>> is_same_protein("MKUV", "MKCV"), is_same_protein("MKCV", "MKUV")
    (True, False)
    """
    if given == written:
        return True
    if len(given) != len(written):
        return False
    pairs = zip(given, written, strict=True)
    return all(ours == theirs for ours, theirs in pairs if ours in AMINO_ACIDS)
