"""The rules that turn a protein's domains into its family and subfamily."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

# The family of a TF that meets no rule.
UNKNOWN_FAMILY = "unknown"

# What a rule's domains prove: a TF, nothing either way, or that the protein is no TF.
Verdict = Literal["yes", "maybe", "no"]


class Need(msgspec.Struct, frozen=True):
    """At least `count` domains, each with one of these names."""

    any_of: tuple[str, ...]
    count: int = 1

    def is_met(self, found: Counter[str]) -> bool:
        return sum(found.get(name, 0) for name in self.any_of) >= self.count


class Rule(msgspec.Struct, frozen=True):
    """One row of the table of rules. Its first need is the domain that defines the family.

    Where `call` is `no`, `family` says what the protein is instead.
    """

    family: str
    subfamily: str
    needs: tuple[Need, ...]
    call: Verdict
    found_in: tuple[str, ...] = ()

    @property
    def defining(self) -> tuple[str, ...]:
        return self.needs[0].any_of


class Rules:
    """An ordered table of rules, of which the first that a protein meets applies."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._rows_by_domain: dict[str, list[int]] = {}
        self._typical: dict[str, list[str]] = {}
        for row, rule in enumerate(rules):
            for name in rule.defining:
                self._rows_by_domain.setdefault(name, []).append(row)
            if rule.call != "no":
                self._typical.setdefault(rule.family, []).append(rule.defining[0])

    def apply(self, domains: Iterable[str]) -> Rule | None:
        """Return the rule for a protein with these domains, which names each copy of a repeat."""
        found = Counter(domains)
        for rule in self._candidates(found):
            if all(need.is_met(found) for need in rule.needs):
                return rule
        return None

    def typical(self, family: str) -> list[str]:
        """Return the domain that each of a family's rules names first; the most general is last."""
        return self._typical.get(family, [])

    def deciding(self, domains: Iterable[str]) -> set[str]:
        """Return the other domains that could change the rule for a protein with these."""
        found = Counter(domains)
        wanted: set[str] = set()
        for rule in self._candidates(found):
            unmet = [need for need in rule.needs if not need.is_met(found)]
            if not unmet:
                break
            wanted.update(name for need in unmet for name in need.any_of)
        return wanted.difference(found)

    def _candidates(self, found: Iterable[str]) -> list[Rule]:
        rows = {row for name in found for row in self._rows_by_domain.get(name, ())}
        return [self._rules[row] for row in sorted(rows)]
