"""Choose each profile's cut-off, and list its rivals, from its scores in Swiss-Prot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from training.catalogue.members import Family
from training.catalogue.searching import Hit, Targets

# The cut-off lets this many of the unrelated proteins through...
UNRELATED_ABOVE_CUTOFF = 2
# ...within these limits. Chance reaches the lower one in about one protein of a million. Above the
# upper one, the "unrelated" proteins are homologs that Swiss-Prot does not link to DNA.
LOWEST_CUTOFF, HIGHEST_CUTOFF = 20.0, 25.0
# A rival that wins only against weaker hits is found when the search widens.
_LOWEST_CONTESTED = 15


def choose_cutoff(family: Family, unrelated: Targets) -> float:
    """Return the bit score that hardly any protein unrelated to DNA or regulation reaches."""
    by_protein = {
        hit.protein: hit.protein_bits
        for hit in unrelated.search(family.hmm)
        if unrelated.proteins[hit.protein].name not in family.members
    }
    scores = sorted(by_protein.values(), reverse=True)[UNRELATED_ABOVE_CUTOFF:]
    noise = scores[0] if scores else 0
    chosen = min(max(noise, LOWEST_CUTOFF), HIGHEST_CUTOFF)
    return round(max(chosen, float(family.definition.least_bits)), 1)


def find_rivals(hits: Mapping[str, Sequence[Hit]]) -> dict[str, dict[str, float]]:
    """For each domain, return those that beat it somewhere, with its best score when beaten."""
    by_protein = defaultdict(list)
    for domain, found in hits.items():
        for hit in found:
            by_protein[hit.protein].append((domain, hit))

    rivals: dict[str, dict[str, float]] = {domain: {} for domain in hits}
    for competing in by_protein.values():
        winners: list[tuple[str, Hit]] = []
        for domain, hit in sorted(competing, key=lambda pair: -pair[1].bits):
            winner = next((name for name, other in winners if other.overlaps(hit)), None)
            if winner is None:
                winners.append((domain, hit))
            elif winner != domain and hit.bits >= _LOWEST_CONTESTED:
                highest = max(hit.bits, rivals[domain].get(winner, 0))
                rivals[domain][winner] = round(highest, 1)
    return {domain: dict(sorted(found.items())) for domain, found in rivals.items()}
