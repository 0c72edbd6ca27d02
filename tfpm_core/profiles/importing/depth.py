"""Judge from an imported profile itself whether it rests on enough homologs.

The papers' models learned from searches of large databases, and score a shallow profile far too
low. A search records its database's size, but an imported file does not.
"""

import re

import numpy as np

from tfpm_core.profiles.profile import COLUMN_COUNT, Profile
from tfpm_core.records.residues import UNKNOWN, encode

SHALLOW = (
    "the imported profile rests on few or near-identical homologs; "
    "scores from it may be far too low"
)

# HH-suite's NEFF is about the number of amino acids seen in a column, and 1 for a lone sequence.
# Each limit lies just above what textbook proteins reach against a database of 34 sequences: a
# NEFF of 1.6, and a spread of 0.78. Four in five profiles from Swiss-Prot, or more, are above them.
_LEAST_NEFF = 1.7
_LEAST_SPREAD = 0.9

_NEFF = re.compile(r"^NEFF\s+(\d+\.?\d*)", re.MULTILINE)


def note_on_depth(profile: Profile, text: str) -> str:
    """Return SHALLOW, or nothing for a profile that is deep enough or cannot be judged."""
    is_shallow = _is_shallow_hmm(text) if profile.kind == "hmm" else is_shallow_pssm(profile)
    return SHALLOW if is_shallow else ""


def is_shallow_pssm(pssm: Profile) -> bool:
    spread = score_spread(pssm)
    return spread is not None and spread < _LEAST_SPREAD


def _is_shallow_hmm(text: str) -> bool:
    neff = _NEFF.search(text)
    return neff is not None and float(neff[1]) < _LEAST_NEFF


def score_spread(pssm: Profile) -> float | None:
    """Return the standard deviation of the scores among the rows of one amino acid, pooled.

    Without homologs, every row of alanine is the same, and the spread is 0. It grows as homologs
    set each position apart. It needs only the scores, which every layout of PSSM has. A peptide
    in which no amino acid repeats has None.
    """
    residues = encode(pssm.sequence)
    # This has a line for each amino acid, which marks the PSSM's rows that belong to it.
    is_row_of = residues == np.arange(UNKNOWN + 1)[:, np.newaxis]
    rows_of = is_row_of.sum(axis=1)
    degrees_of_freedom = len(pssm.sequence) - np.count_nonzero(rows_of)
    if not degrees_of_freedom:
        return None
    scores = pssm.values.astype(np.float64)
    means = (is_row_of @ scores) / np.maximum(rows_of, 1)[:, np.newaxis]
    deviations = scores - means[residues]
    return float(np.sqrt(np.square(deviations).sum() / degrees_of_freedom / COLUMN_COUNT))
