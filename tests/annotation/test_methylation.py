import numpy as np
import pytest
from msgspec.structs import replace

from tfpm_core import load_model
from tfpm_core.annotation.card import AnnotationCard, MeasuredTf
from tfpm_core.annotation.methylation import infer_methylation
from tfpm_core.annotation.network import NetworkOutput

CARD = load_model().card_as(AnnotationCard)


def infer(family, measured_family, similarity):
    measured = [
        MeasuredTf("FAR", "indifferent", family),
        MeasuredTf("NEAR", "unmethylated", measured_family),
    ]
    votes = np.array([0.25, 0.2, 0.7, 0.1])
    output = NetworkOutput(None, None, None, np.array([0.01, similarity]), votes)
    return infer_methylation(replace(CARD, measured_tfs=measured), family, output)


@pytest.mark.parametrize(
    ("family", "measured_family", "too_low", "enough"),
    [
        ("bHLH", "bHLH", 0.14, 0.15),
        ("Homeodomain,POU", "Homeodomain", 0.14, 0.15),
        ("bZIP", "bHLH", 0.59, 0.6),
        ("unknown", "unknown", 0.59, 0.6),
        # A bacterial cold-shock protein must not inherit the preference of human YBX1.
        ("CSD", "CSD", 0.59, 0.6),
        # Any two arrays of zinc fingers are somewhat alike.
        ("C2H2 ZF", "C2H2 ZF", 0.49, 0.5),
    ],
)
def test_how_alike_a_measured_tf_must_be(family, measured_family, too_low, enough):
    assert infer(family, measured_family, too_low) is None
    found = infer(family, measured_family, enough)
    assert (found.probability, found.call, found.nearest.gene) == (0.25, "unmethylated", "NEAR")
