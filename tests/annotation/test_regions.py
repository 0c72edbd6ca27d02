import numpy as np
import pytest

from tfpm_core.annotation.confirming import Proposal
from tfpm_core.annotation.domains import Domain
from tfpm_core.annotation.regions import aligned_region, proposals_of, strongest_region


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


def domain(name, start, end, bits=30):
    return Domain(name, start, end, bits, 1e-9, confirmed=True)


def test_near_domains_join_and_the_defining_one_wins():
    fingers = [domain("C2H2", 10, 32), domain("C2H2", 81, 103), domain("C2H2", 153, 175)]
    assert aligned_region(fingers, ["C2H2"]) == (10, 103)
    assert aligned_region([*fingers, domain("Homeobox", 300, 356)], ["Homeobox"]) == (300, 356)


def test_each_family_with_evidence_is_proposed_at_its_blocks():
    evidence = np.array([[0, 0, 0.2], [0.9, 0, 0], [0.4, 0.6, 0]])
    assert proposals_of(["AP2", "B3", "Sox"], evidence) == [
        Proposal("AP2", 9, 24),
        Proposal("B3", 17, 24),
    ]
