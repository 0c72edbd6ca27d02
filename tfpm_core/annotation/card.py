"""The fields that the default model's card has, beside those of every card."""

from msgspec import Struct

from tfpm_core.models.card import Card
from tfpm_core.records.prediction import Preference

_THRESHOLDS = (
    "dbp",
    "tf",
    "similarity",
    "similarity_of_zinc_fingers",
    "similarity_across_families",
)


class MeasuredTf(Struct, frozen=True, rename={"preference": "class"}):
    """A human TF whose methylation preference Yin 2017 measured."""

    gene: str
    preference: Preference
    family: str


class AnnotationCard(Card, frozen=True, kw_only=True):
    """The default model's own fields.

    Attributes:
        families: Every family that the catalogue can name, with its subfamilies.
        network_families: The families that the network can propose, in the order of its outputs.
        measured_tfs: The TFs that the network compares with, in the order of its outputs.
    """

    families: dict[str, list[str]]
    network_families: list[str]
    measured_tfs: list[MeasuredTf]

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in _THRESHOLDS:
            if name not in self.thresholds:
                raise ValueError(f"there is no threshold for {name}")
