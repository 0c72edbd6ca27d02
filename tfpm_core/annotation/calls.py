"""Let a protein's domains correct the network's probability that it is a TF."""

from collections.abc import Mapping

from tfpm_core.annotation.catalogue import Profile
from tfpm_core.annotation.confirming import Finding

# A protein that the network does not call is still searched from this probability on...
_DOUBT_FROM = 0.03
# ...and, because the search costs more for a long one, from this probability a residue.
_DOUBT_A_RESIDUE = 0.0003
# To overrule the network, a domain must score this many bits above its cut-off.
_DECISIVE_MARGIN = 4
# These two are conventions and not calibrated: the probability of a protein whose decisive domain
# overrules the network, and the factor for one whose domains mark it as no TF.
_WITH_DECISIVE_DOMAIN = 0.8
_FACTOR_WITH_MARKER = 0.1


def is_in_doubt(probability: float, length: int) -> bool:
    return probability >= max(_DOUBT_FROM, _DOUBT_A_RESIDUE * length)


def marks_no_tf(finding: Finding) -> bool:
    return finding.rule is not None and finding.rule.call == "no"


def corrected_probability(
    probability: float, threshold: float, finding: Finding, profiles: Mapping[str, Profile]
) -> float:
    """Return the probability of being a TF, on the side of `threshold` that the domains demand."""
    if marks_no_tf(finding):
        return probability * min(_FACTOR_WITH_MARKER, threshold / 2)
    if probability < threshold and _is_decisive(finding, profiles):
        return max(_WITH_DECISIVE_DOMAIN, threshold)
    return probability


def _is_decisive(finding: Finding, profiles: Mapping[str, Profile]) -> bool:
    rule = finding.rule
    if rule is None or rule.call != "yes":
        return False
    return any(
        domain.bits >= profiles[domain.name].cutoff + _DECISIVE_MARGIN
        for domain in finding.domains
        if domain.name in rule.defining
    )
