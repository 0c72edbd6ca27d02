"""The default model's catalogue, as its file stores it: domain profiles and family rules."""

from typing import Literal

import msgspec

from tfpm_core.annotation.rules import Rule
from tfpm_core.errors import TfpmError
from tfpm_core.models.model import Model
from tfpm_core.models.runtime import unusable

CATALOGUE_KEY = "tfpm_catalogue"

# A `dna` domain binds DNA. A `marker` shows by itself that a protein is no TF. A `companion`
# matters only beside another domain, and is looked for only there.
Role = Literal["dna", "marker", "companion"]


class Columns(msgspec.Struct, frozen=True):
    """A profile HMM with one byte for each probability; `hmms.py` packs and unpacks it."""

    emissions: bytes
    transitions: bytes
    # HMMER's parameters for E-values: a location and a slope for each of its three stages
    statistics: list[float]


class Profile(msgspec.Struct, frozen=True):
    """One domain of the catalogue.

    Attributes:
        pfam: the accession of the Pfam family that it corresponds to, if there is one.
        members: the number of Swiss-Prot proteins that it was built from.
        cutoff: the bit score from which a hit counts by itself.
        rivals: other domains that can explain the same place better, each with the highest
            score of this profile at which that happened in Swiss-Prot.
        sweep: proteins up to this length are searched for it, whatever the network says.
    """

    name: str
    role: Role
    description: str
    pfam: str
    members: int
    columns: Columns
    cutoff: float
    rivals: dict[str, float]
    sweep: int


class Catalogue(msgspec.Struct, frozen=True):
    profiles: list[Profile]
    rules: list[Rule]

    def can_meet(self, rule: Rule) -> bool:
        """Tell whether the rule's domains have profiles: the held-out model lacks some."""
        known = {profile.name for profile in self.profiles}
        return all(known.intersection(need.any_of) for need in rule.needs)

    def families(self) -> dict[str, list[str]]:
        """Return each family that these profiles can support, with its subfamilies."""
        subfamilies: dict[str, set[str]] = {}
        for rule in self.rules:
            if rule.call != "no" and self.can_meet(rule):
                subfamilies.setdefault(rule.family, set()).add(rule.subfamily)
        in_order = sorted(subfamilies, key=str.lower)
        return {family: sorted(subfamilies[family] - {""}) for family in in_order}


def catalogue_of(model: Model) -> Catalogue:
    """Read the catalogue in a model's file.

    Raises:
        TfpmError: It has none, or a damaged one.
    """
    if CATALOGUE_KEY not in model.graph.metadata:
        raise TfpmError(f"the model {model.name} has no domain profiles; the default model has")
    try:
        return msgspec.json.decode(model.graph.metadata[CATALOGUE_KEY], type=Catalogue)
    except msgspec.DecodeError as error:
        raise unusable(model.name, f"its catalogue is damaged: {error}") from error
