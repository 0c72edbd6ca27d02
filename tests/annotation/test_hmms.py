import numpy as np
import pytest
from conftest import PROTEINS
from pyhmmer.plan7 import Background, Builder

from tfpm_core.annotation.hmms import AMINO, digitise, pack, unpack


def test_a_packed_profile_keeps_its_probabilities():
    original, _, _ = Builder(AMINO).build(digitise(PROTEINS["MAX"]), Background(AMINO))
    restored = unpack("MAX", pack(original))
    restored.validate()
    for table in ("match_emissions", "transition_probabilities"):
        expected = np.asarray(getattr(original, table))
        assert np.asarray(getattr(restored, table)) == pytest.approx(expected, rel=0.05)
    statistics = [list(one.evalue_parameters.as_vector()) for one in (original, restored)]
    assert statistics[1] == pytest.approx(statistics[0], abs=1e-3)
