"""The one interface through which every model is run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from tfpm_core.arguments import FilePath, file_path
from tfpm_core.models.model import Model
from tfpm_core.records.layout import Layout
from tfpm_core.records.prediction import Result
from tfpm_core.records.protein import Protein


@dataclass(frozen=True)
class ExtraInputs:
    """The files that a user gave beside the proteins."""

    profiles: FilePath | None = None
    features: FilePath | None = None

    def __post_init__(self) -> None:
        if self.profiles is not None:
            file_path("the profiles", self.profiles)
        if self.features is not None:
            file_path("the features", self.features)


class Predictor(ABC):
    """Turns proteins into rows, with one model.

    Attributes:
        layout: The columns that it fills.
    """

    layout: Layout

    @abstractmethod
    def __init__(self, model: Model, inputs: ExtraInputs, resources: ExitStack) -> None:
        """Check the inputs, and open those that are needed. `resources` closes them at the end."""

    @abstractmethod
    def predict(self, batch: Sequence[Protein]) -> list[Result]:
        """Return a result for each protein, skipped ones too, in order.

        Several threads call this at once. No row may depend on the other proteins in its batch.
        """
