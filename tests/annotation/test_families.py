import numpy as np
import pytest

from tfpm_core.annotation.families import find_family, strongest_region


def test_a_clear_domain_beats_a_family_that_no_region_supports():
    def family(domains, threshold):
        names, of_whole_protein = ["AP2", "AP-2", "unknown"], np.array([0.8, 0.2, 0])
        return find_family(names, of_whole_protein, np.array(domains), threshold).name

    assert family([[0, 0.95, 0]], 0.5) == "AP-2"
    assert family([[0.3, 0, 0], [0, 0.95, 0]], 0.5) == "AP2"
    assert family([[0, 0.6, 0]], 0.9) == "unknown"


@pytest.mark.parametrize(
    ("evidence", "length", "region"),
    [
        ([1, 1, 1, 0, 0], 40, (1, 24)),
        ([0, 0, 1, 1, 1], 37, (17, 37)),
        ([0, 0, 1, 0.2, 0], 40, (9, 32)),
        ([1, 1, 1, *[0] * 6, 1], 80, (1, 80)),
        ([1, 1, 1, *[0] * 7, 1], 88, (1, 24)),
    ],
)
def test_a_region_is_counted_from_one_and_includes_its_end(evidence, length, region):
    assert strongest_region(np.array(evidence), length) == region
