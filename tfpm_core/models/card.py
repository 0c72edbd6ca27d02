"""The card: what a model reads, which predictor runs it, and what it was trained on.

A card is JSON in the model file's metadata. It may hold more than these fields, such as credits,
measured results, and facts that only its own predictor needs.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct

from tfpm_core.records.choices import LONGEST_WINDOW, SHORTEST_WINDOW, ProfileKind
from tfpm_core.records.provenance import Provenance
from tfpm_core.records.tasks import ALL_TASKS, TASKS, Task, task_named

FORMAT_VERSION = 2

# A card as it is stored, and as users see it.
Json = dict[str, Any]
Setting = bool | int | float | str | list[float | str] | None
Probability = Annotated[float, Meta(ge=0, le=1)]


class MethodSpecification(Struct, frozen=True):
    """A feature method by its registered name, with all that is needed to compute it again."""

    name: str
    settings: dict[str, Setting]


class SequenceInput(Struct, frozen=True, tag_field="type", tag="sequence"):
    """The model reads nothing but the sequence."""


class FeatureInput(Struct, frozen=True, tag_field="type", tag="features"):
    """The model reads a row of numbers.

    Attributes:
        columns: The features, in the order in which the graph takes them.
        methods: What computes them. There are none if any column is the user's own.
        profiles: How the profiles behind the training proteins' features were made.
    """

    columns: Annotated[list[str], Meta(min_length=1)]
    methods: list[MethodSpecification]
    profiles: Provenance | None = None


class ProfileInput(Struct, frozen=True, tag_field="type", tag="profile"):
    """The model reads a profile, in windows of `length` residues."""

    kind: ProfileKind
    length: Annotated[int, Meta(ge=SHORTEST_WINDOW, le=LONGEST_WINDOW)]
    profiles: Provenance | None = None


ModelInput = SequenceInput | FeatureInput | ProfileInput


class Training(Struct, frozen=True):
    """The training data of a model from `train`."""

    positives: int | None = None
    negatives: int | None = None
    features_selected_beforehand: bool = False


class Card(Struct, frozen=True, kw_only=True):
    """The fields that every model has.

    Attributes:
        name: That of a bundled model. A user's has none.
        predictor: The name under which the code that runs the graph is registered.
        task: The question that it answers, or ALL_TASKS.
        thresholds: For each task, the lowest probability that is called a positive.
        only_for_tfs: Whether it learned from TFs alone, and so can say nothing of other proteins.
        recipe: The settings that `train` was given.
        chosen: The settings that `train` chose by cross-validation.
    """

    format_version: int
    tfpm_core_version: str
    name: str | None = None
    predictor: str
    task: str
    input: ModelInput
    thresholds: dict[str, Probability]
    only_for_tfs: bool = False
    recipe: dict[str, Setting] = {}
    chosen: dict[str, int | float] = {}
    training: Training = Training()

    def __post_init__(self) -> None:
        # msgspec reports a ValueError as a card that is not valid.
        if self.task != ALL_TASKS and task_named(self.task).name not in self.thresholds:
            raise ValueError(f"there is no threshold for {self.task}")

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(TASKS.values()) if self.task == ALL_TASKS else (task_named(self.task),)
