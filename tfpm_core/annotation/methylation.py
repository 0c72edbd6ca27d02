"""Infer a TF's methylation preference from measured TFs, where one is alike enough."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from tfpm_core.annotation.card import AnnotationCard, MeasuredTf
from tfpm_core.annotation.network import NetworkOutput
from tfpm_core.annotation.rules import UNKNOWN_FAMILY
from tfpm_core.records.prediction import Preference

PREFERENCES: tuple[Preference, ...] = get_args(Preference)

# Sharing one of these says nothing. Bacteria, for one, have cold-shock domains (CSD) too.
_UNINFORMATIVE_FAMILIES = {UNKNOWN_FAMILY, "CSD"}
# All zinc fingers are somewhat alike, whatever they bind, so they have a threshold of their own.
_ZINC_FINGERS = "C2H2 ZF"


class Methylation(NamedTuple):
    """The probability that methylation strengthens binding, the call, and the most similar TF."""

    probability: float
    call: Preference
    nearest: MeasuredTf


def infer_methylation(
    card: AnnotationCard, family: str, output: NetworkOutput
) -> Methylation | None:
    """Return the measured TFs' vote, or None if even the nearest of them is too unlike this TF."""
    nearest = card.measured_tfs[output.similarities.argmax()]
    if output.similarities.max() < similarity_needed(card.thresholds, family, nearest.family):
        return None
    probability, votes = output.preferences[0], output.preferences[1:]
    return Methylation(float(probability), PREFERENCES[votes.argmax()], nearest)


def similarity_needed(thresholds: Mapping[str, float], family: str, measured_family: str) -> float:
    """Return how alike two TFs of these families must be for a preference to carry over."""
    shared = set(family.split(",")) & set(measured_family.split(","))
    shared -= _UNINFORMATIVE_FAMILIES
    if not shared:
        return thresholds["similarity_across_families"]
    if shared == {_ZINC_FINGERS}:
        return thresholds["similarity_of_zinc_fingers"]
    return thresholds["similarity"]
