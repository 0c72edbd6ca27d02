"""Store a profile HMM in a seventh of HMMER's space, and turn it back into one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyhmmer.easel import Alphabet, DigitalSequence, TextSequence
from pyhmmer.plan7 import HMM, Background

from tfpm_core.annotation.catalogue import Columns, Profile

AMINO = Alphabet.amino()
# No copy of a domain counts with a lower score, which chance gives to one protein in thousands.
WEAKEST_BITS = 8.0

# A byte holds a probability's negative logarithm in these steps, which leaves an error of at most
# 2.5%. The highest byte stands for zero.
_STEPS_A_NAT = 20
_ZERO = 255
_PROBABILITIES = np.append(np.exp(-np.arange(_ZERO) / _STEPS_A_NAT), 0).astype(np.float32)
_BACKGROUND = np.array(Background(AMINO).residue_frequencies)


def pack(hmm: HMM) -> Columns:
    statistics = [
        round(value, 4) for value in np.asarray(hmm.evalue_parameters.as_vector()).tolist()
    ]
    return Columns(
        _to_bytes(hmm.match_emissions), _to_bytes(hmm.transition_probabilities), statistics
    )


def unpack(name: str, columns: Columns) -> HMM:
    emissions = _from_bytes(columns.emissions).reshape(-1, AMINO.K)
    hmm = HMM(AMINO, len(emissions) - 1, name)
    np.asarray(hmm.match_emissions)[:] = emissions
    # HMMER scores every inserted residue as zero, so their emissions are not stored
    np.asarray(hmm.insert_emissions)[:] = _BACKGROUND
    transitions = _from_bytes(columns.transitions).reshape(len(emissions), -1)
    np.asarray(hmm.transition_probabilities)[:] = transitions
    hmm.renormalize()
    hmm.set_composition()
    hmm.set_consensus()
    np.asarray(hmm.evalue_parameters.as_vector())[:] = columns.statistics
    return hmm


def as_hmm(profile: Profile) -> HMM:
    """Return the profile with its description, and with its cut-off as a gathering threshold."""
    hmm = unpack(profile.name, profile.columns)
    hmm.description = (
        f"{profile.description} ({profile.pfam})" if profile.pfam else profile.description
    )
    hmm.cutoffs.gathering = profile.cutoff, WEAKEST_BITS
    return hmm


def digitise(sequence: str, name: str = "protein") -> DigitalSequence:
    return TextSequence(name=name, sequence=sequence).digitize(AMINO)


def _to_bytes(probabilities: ArrayLike) -> bytes:
    values = np.asarray(probabilities)
    steps = np.rint(-np.log(np.maximum(values, _PROBABILITIES[_ZERO - 1])) * _STEPS_A_NAT)
    return np.where(values > 0, steps, _ZERO).astype(np.uint8).tobytes()


def _from_bytes(packed: bytes) -> NDArray[np.float32]:
    return _PROBABILITIES[np.frombuffer(packed, np.uint8)]
