"""Confirm the network's proposals: find a protein's domains, and the rule that they meet.

Aligning every profile to every protein would take several times as long as the network. So the
search starts with the proposed families, and widens only where they explain nothing.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from tfpm_core.annotation.catalogue import Catalogue
from tfpm_core.annotation.domains import (
    OPEN,
    STRICT,
    USUAL,
    Aligner,
    Domain,
    Filters,
    able_to_beat,
    best_of_each_place,
)
from tfpm_core.annotation.hmms import digitise
from tfpm_core.annotation.rules import Rule, Rules

# A rival is tried on hits up to this many bits above the best that it ever beat in Swiss-Prot.
_RIVAL_MARGIN = 5
# So many copies of a domain leave no doubt of their family, unless they mark no TF at all.
_COPIES_OF_AN_ARRAY = 3
# A hit below its cut-off needs this score, which chance gives to one protein in 10,000 or so.
_WEAK_BITS = 10


class Proposal(NamedTuple):
    """The network expects a domain of this family from `start` to `end`, counted from 1."""

    family: str
    start: int
    end: int


class Finding(NamedTuple):
    """The domains that count, in their order along the protein, and the rule that they meet."""

    domains: list[Domain]
    rule: Rule | None


class Confirmer:
    """Several threads may share one."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.profiles = {profile.name: profile for profile in catalogue.profiles}
        self.rules = Rules(catalogue.rules)
        self._aligner = Aligner(self.profiles, {})
        self._binding = {one.name for one in catalogue.profiles if one.role == "dna"}
        self._markers = {one.name for one in catalogue.profiles if one.role == "marker"}
        self._decisive = {rule.defining[0] for rule in catalogue.rules if rule.call == "yes"}
        self._swept = [profile for profile in catalogue.profiles if profile.sweep]

    def sweep(self, sequences: Sequence[str]) -> list[list[str]]:
        """Look for the domains that the network is blind to; return each protein's."""
        return self._aligner.sweep(sequences, self._swept)

    def examine(
        self, sequence: str, proposals: Sequence[Proposal], swept: Collection[str] = ()
    ) -> Finding:
        """Find the domains of a protein that the network calls a TF."""
        search = _Search(self._aligner, self.profiles, sequence)
        typical = [self.rules.typical(proposal.family) for proposal in proposals]
        most_general = {names[-1] for names in typical if names}
        special = {name for names in typical for name in names}
        for names, filters in (
            (most_general.union(swept), OPEN),
            (special, OPEN),
            (self._binding | self._markers, STRICT),
        ):
            search.add(names, filters)
            finding = self._settle(search)
            if finding.rule:
                return finding
        return self._with_weak_hits(search, proposals)

    def second_opinion(self, sequence: str, swept: Collection[str] = ()) -> Finding:
        """Look for a domain that makes a TF of a protein that the network does not call one."""
        search = _Search(self._aligner, self.profiles, sequence)
        if search.add(set(swept) or self._decisive, STRICT):
            search.add(self._markers, STRICT)
        finding = self._settle(search)
        return finding if finding.rule else self._with_weak_hits(search, [])

    def _settle(self, search: "_Search") -> Finding:
        """Try the rivals and the deciding domains of what is confirmed, until nothing is new."""
        while True:
            domains = search.confirmed()
            names = [domain.name for domain in domains]
            rivals = ((one, self._rivals(one, copies=names.count(one.name))) for one in domains)
            if any(search.add(of_one, able_to_beat(one)) for one, of_one in rivals):
                continue
            if not search.add(self.rules.deciding(names), USUAL):
                return Finding(domains, self.rules.apply(names))

    def _rivals(self, domain: Domain, copies: int) -> set[str]:
        known = self.profiles[domain.name].rivals
        rivals = {rival for rival, bits in known.items() if domain.bits <= bits + _RIVAL_MARGIN}
        return rivals if copies < _COPIES_OF_AN_ARRAY else rivals & self._markers

    def _with_weak_hits(self, search: "_Search", proposals: Sequence[Proposal]) -> Finding:
        """Let a lesser hit count where the network, or a companion domain, names its family too."""
        search.add(self.rules.deciding(domain.name for domain in search.hits), USUAL)
        confirmed = search.confirmed()
        for weak in sorted(search.hits, key=lambda one: (-one.bits, one.name)):
            domains = [*(one for one in confirmed if not one.overlaps(weak)), weak]
            rule = self.rules.apply(domain.name for domain in domains)
            if rule and rule.call != "no" and _is_backed(weak, rule, proposals):
                return Finding(sorted(domains, key=lambda one: one.start), rule)
        return Finding(confirmed, None)


def _is_backed(weak: Domain, rule: Rule, proposals: Iterable[Proposal]) -> bool:
    # The rule's other domains are confirmed, and belong with this one.
    if len(rule.needs) > 1 and rule.call == "yes":
        return True
    return weak.bits >= _WEAK_BITS and any(
        one.family == rule.family and one.start <= weak.end and weak.start <= one.end
        for one in proposals
    )


class _Search:
    """The hits in one protein so far. A profile is tried again only with more open filters."""

    def __init__(self, aligner: Aligner, available: Iterable[str], sequence: str) -> None:
        self._aligner, self._protein = aligner, digitise(sequence)
        self._tried_up_to = dict.fromkeys(available, -1.0)
        self.hits: list[Domain] = []

    def add(self, names: Iterable[str], filters: Filters) -> bool:
        """Align the named profiles, and tell whether that gave new hits."""
        tried = self._tried_up_to
        new = [name for name in names if tried.get(name, math.inf) < filters.forward]
        found = self._aligner.scan(self._protein, new, filters) if new else []
        tried.update(dict.fromkeys(new, filters.forward))
        tried.update(dict.fromkeys((domain.name for domain in found), math.inf))
        self.hits += found
        return bool(found)

    def confirmed(self) -> list[Domain]:
        return best_of_each_place(domain for domain in self.hits if domain.confirmed)
