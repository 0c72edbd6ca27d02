"""A profile of one protein, as its program wrote it."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfpm_core.records.residues import AMINO_ACIDS

Kind = Literal["pssm", "hmm"]

PSSM_COLUMNS = "ARNDCQEGHILKMFPSTWYV"
# stands for HH-suite's `*`, a probability of zero
IMPOSSIBLE = np.iinfo(np.int16).max
KIND_NAMES = {"pssm": "PSI-BLAST PSSMs", "hmm": "HMM profiles"}
ENGINE_OF_KIND = {"pssm": "psiblast", "hmm": "hhblits"}

_TO_ALPHABETICAL = [PSSM_COLUMNS.index(letter) for letter in AMINO_ACIDS]


class Profile(NamedTuple):
    """L x 20 integers: log-odds in PSSM_COLUMNS order, or -1000 log2(p) in AMINO_ACIDS order."""

    kind: Kind
    sequence: str
    values: NDArray[np.int16]

    def probabilities(self) -> NDArray[np.float64]:
        """Return values from 0 to 1 in AMINO_ACIDS order; a PSSM's go through the logistic."""
        if self.kind == "hmm":
            return np.where(self.values == IMPOSSIBLE, 0, np.exp2(self.values / -1000))
        logistic: NDArray[np.float64] = 0.5 + 0.5 * np.tanh(self.values[:, _TO_ALPHABETICAL] / 2)
        return logistic

    def is_of(self, sequence: str) -> bool:
        """Tell whether this is the sequence's profile; programs rewrite non-standard letters."""
        return len(sequence) == len(self.sequence) and all(
            ours == theirs or ours not in AMINO_ACIDS
            for ours, theirs in zip(sequence, self.sequence, strict=True)
        )
