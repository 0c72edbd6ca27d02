"""Pick a domain's members from Swiss-Prot, and build its profile from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyhmmer.hmmer import hmmalign
from pyhmmer.plan7 import HMM, Background, Builder

from tfpm_core.annotation.hmms import AMINO, digitise, pack, unpack
from training.catalogue.guides import Guide
from training.catalogue.searching import Hit, Targets
from training.catalogue.tables import Definition

# A strict threshold and few rounds keep a helix-turn-helix from drifting into its cousins.
GROWING_EVALUE = 1e-3
GROWING_ROUNDS = 2
SMALL_FAMILY = 30
# A member fills this share of the columns, at least.
LEAST_COVER = 0.6
# Without this limit, the long zinc-finger arrays of mammals would drown all other fingers.
MOST_COPIES_A_PROTEIN = 3
# Residues kept on both sides of a member, since two guides may end a domain at different places.
_MARGIN = 8


class Family(NamedTuple):
    """A domain's own profile, and the names of the proteins that it was built from."""

    definition: Definition
    hmm: HMM
    members: set[str]


class Picker:
    """Picks members among `targets`. Several threads may share it."""

    def __init__(self, targets: Targets) -> None:
        self._targets = targets
        self._claims: dict[int, list[tuple[str, Hit]]] = defaultdict(list)

    def claim(self, definition: Definition, guides: Iterable[Guide]) -> None:
        """Note where a domain's published profiles hit, so that weaker claims there are refused."""
        if definition.is_subfamily:
            return  # a subfamily leaves its members to the whole family too
        for guide in guides:
            if guide.bits is not None:
                for hit in self._targets.search(guide.hmm):
                    if hit.bits >= guide.bits:
                        self._claims[hit.protein].append((definition.domain, hit))

    def build(self, definition: Definition, guides: Sequence[Guide]) -> Family | None:
        """Return the domain's profile, or None if no allowed protein has the domain."""
        eligible = self._eligible(definition)
        members: list[Hit] = []
        for guide in guides:
            members = _merged(members, self._pick(definition, guide, eligible))
        if not members:
            return None
        hmm = self._profile(definition.domain, guides[0].hmm, members)
        # One seed sequence finds only its near relatives, and their profile finds the rest. A small
        # family also gains from members that its published profile scores too low.
        if len(members) < SMALL_FAMILY or any(guide.bits is None for guide in guides):
            for _ in range(GROWING_ROUNDS):
                members = _merged(self._pick(definition, Guide(hmm, None), eligible), members)
                hmm = self._profile(definition.domain, hmm, members)
        names = {self._targets.proteins[hit.protein].name for hit in members}
        # Cut-offs are measured on the profile as the model file will hold it.
        return Family(definition, unpack(definition.domain, pack(hmm)), names)

    def _eligible(self, definition: Definition) -> set[int]:
        if not definition.members:
            return self._targets.allowed
        proteins = self._targets.proteins
        return {
            index
            for index in self._targets.allowed
            if definition.admits(f"{proteins[index].name} {proteins[index].lineage}")
        }

    def _pick(self, definition: Definition, guide: Guide, eligible: set[int]) -> list[Hit]:
        picked = []
        for hit in self._targets.search(guide.hmm):
            if hit.protein not in eligible:
                continue
            if guide.bits is None:
                significant = hit.pvalue * len(eligible) <= GROWING_EVALUE
            else:
                significant = hit.bits >= guide.bits
            cover = 1 - (hit.columns_before + hit.columns_after) / guide.hmm.M
            if significant and cover >= LEAST_COVER and not self._is_taken(definition, hit):
                picked.append(hit)
        return picked

    def _is_taken(self, definition: Definition, hit: Hit) -> bool:
        if definition.is_subfamily:
            return False
        return any(
            domain != definition.domain and claim.bits > hit.bits and claim.overlaps(hit)
            for domain, claim in self._claims.get(hit.protein, ())
        )

    def _profile(self, name: str, guide: HMM, members: Iterable[Hit]) -> HMM:
        regions = sorted({self._region(hit) for hit in _few_of_each_protein(members)})
        sequences = [digitise(region, str(index)) for index, region in enumerate(regions)]
        alignment = hmmalign(
            guide, sequences, trim=True, digitize=True, all_consensus_cols=True, cpus=1
        )
        alignment.name = name
        # "hand" keeps the guide's columns, so that a domain ends where the literature ends it
        hmm, _, _ = Builder(AMINO, architecture="hand").build_msa(alignment, Background(AMINO))
        return hmm

    def _region(self, hit: Hit) -> str:
        sequence = self._targets.proteins[hit.protein].sequence
        start = max(hit.start - hit.columns_before - _MARGIN, 0)
        return sequence[start : hit.end + hit.columns_after + _MARGIN]


def _merged(first: Sequence[Hit], second: Iterable[Hit]) -> list[Hit]:
    """Join two lists of hits, keeping the first one's where both have the same place."""
    taken = defaultdict(list)
    for hit in first:
        taken[hit.protein].append(hit)
    return [*first, *(hit for hit in second if not any(map(hit.overlaps, taken[hit.protein])))]


def _few_of_each_protein(hits: Iterable[Hit]) -> list[Hit]:
    by_protein = defaultdict(list)
    for hit in sorted(hits):
        by_protein[hit.protein].append(hit)
    return [hit for copies in by_protein.values() for hit in copies[:MOST_COPIES_A_PROTEIN]]
