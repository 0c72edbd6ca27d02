"""What to train: the features, their selection and the classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import get_args

from tfpm_core.arguments import one_of, positive_number, true_or_false, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.records.choices import ALPHABETS, LONGEST_WINDOW, SHORTEST_WINDOW, Classifier, Ranker

# scikit-learn takes a seed of 32 bits, and repeated folds add small numbers to it.
LARGEST_SEED = 4_000_000_000
PAPERS_THRESHOLD = 0.5
# An exported SVM works in single precision.
_LARGEST_SVM_SETTING = 1e30


@dataclass(frozen=True)
class Recipe:
    """The settings that `train` and `evaluate` share. None leaves a choice to the search.

    Attributes:
        classifier: `homology`, `svm`, `forest`, `xgboost` or `cnn`. The default is `homology`,
            but it is `svm` if features, their selection, `c`, `gamma` or `allow_leaks` are given.
        method: Any of `rgdc`, `composition`, `aac`, `act` and `cct`. The default is the last three
            if there are profiles, and otherwise `rgdc`.
        alphabet: The number of groups in `rgdc`. An SVM tries all; other classifiers use 8.
        gap: The gap of `rgdc`. An SVM tries 0 to 5; other classifiers use 3.
        max_lag: The largest lag of `act` and `cct`.
        ranker: `xgboost`, `xgboost-splits` or `forest`, to keep only the most important features.
        top: How many to keep. By default, cross-validation chooses the number.
        c: One or more values of C for an SVM to try, in place of the papers' grids.
        gamma: One or more values of gamma, likewise.
        search_folds: The folds of the cross-validation that makes these choices.
        search_repeats: How often that cross-validation is repeated.
        input_length: The residues in a window of the CNN.
        learning_rate: The CNN's learning rate.
        epochs: The most epochs of the CNN, which stops when it no longer improves.
        group_homologs: Whether homologs, and not only identical sequences, share a fold. They do
            unless this is False. To test a finished model, they are grouped only if it is True.
        allow_leaks: Whether to follow the papers where that inflates scores. It accepts
            conflicting labels, a calibration that reverses the ranking and features that were
            selected beforehand, lets identical sequences fall in different folds, and calls at 0.5.
        seed: The seed of everything that is random.
        threshold: The lowest probability that is called a positive. By default, a
            cross-validation of the training data chooses it.

    Raises:
        TfpmError: A setting is of the wrong type or out of range, or does not suit the others.
    """

    classifier: Classifier | None = None
    method: str | Sequence[str] | None = None
    alphabet: int | None = None
    gap: int | None = None
    max_lag: int = 5
    ranker: Ranker | None = None
    top: int | None = None
    c: Sequence[float] | None = None
    gamma: Sequence[float] | None = None
    search_folds: int = 5
    search_repeats: int = 1
    input_length: int = 1500
    learning_rate: float = 1e-4
    epochs: int = 200
    group_homologs: bool | None = None
    allow_leaks: bool = False
    seed: int = 0
    threshold: float | None = None

    def __post_init__(self) -> None:
        # The checks return plain Python values, which replace NumPy's so that a card can hold
        # them. The class is frozen, so they are set past its own __setattr__.
        for name, value in self._checked_values().items():
            object.__setattr__(self, name, value)

        if self.classifier not in (None, "svm") and (self.c or self.gamma):
            raise TfpmError("--c and --gamma are for an SVM")
        if self.top is not None and self.ranker is None:
            raise TfpmError("--top needs --ranker")
        if self.classifier == "cnn" and (self.method or self.ranker):
            raise TfpmError("the CNN reads whole profiles, so it takes no --method or --ranker")
        if self.classifier == "homology" and self._names_features:
            raise TfpmError("the homology classifier has its own features, so it takes no others")

    def completed(self, has_extra_inputs: bool) -> "Recipe":
        """Return the recipe with the defaults that depend on its other settings filled in.

        Args:
            has_extra_inputs: Whether profiles or a feature table were given.
        """
        asks_for_svm = self._names_features or self.c or self.gamma or self.allow_leaks
        classifier = self.classifier or ("svm" if asks_for_svm or has_extra_inputs else "homology")
        if classifier == "homology" and has_extra_inputs:
            raise TfpmError("the homology classifier takes no --profiles or --features")
        return replace(
            self,
            classifier=classifier,
            group_homologs=not self.allow_leaks
            if self.group_homologs is None
            else self.group_homologs,
            threshold=self.threshold or (PAPERS_THRESHOLD if self.allow_leaks else None),
        )

    @property
    def follows_papers(self) -> bool:
        """Whether the choices inside training are made as the papers make them."""
        return self.allow_leaks or (self.group_homologs is False and self.threshold is not None)

    def changes_beyond(self, *names: str) -> list[str]:
        """Return the settings that differ from the defaults, apart from these."""
        others = [field for field in fields(self) if field.name not in names]
        return [field.name for field in others if getattr(self, field.name) != field.default]

    @property
    def _names_features(self) -> bool:
        return bool(self.method or self.alphabet or self.ranker) or self.gap is not None

    def _checked_values(self) -> dict[str, object]:
        checked: dict[str, object] = {
            "max_lag": whole_number("--max-lag", self.max_lag, least=1),
            "search_folds": whole_number("--search-folds", self.search_folds, least=2),
            "search_repeats": whole_number("--search-repeats", self.search_repeats, least=1),
            "input_length": whole_number(
                "--input-length", self.input_length, SHORTEST_WINDOW, LONGEST_WINDOW
            ),
            "learning_rate": positive_number("--learning-rate", self.learning_rate, below=1),
            "epochs": whole_number("--epochs", self.epochs, least=1),
            "allow_leaks": true_or_false("allow_leaks", self.allow_leaks),
            "seed": whole_number("--seed", self.seed, least=0, most=LARGEST_SEED),
        }
        if self.classifier is not None:
            checked["classifier"] = one_of("--classifier", self.classifier, get_args(Classifier))
        if self.group_homologs is not None:
            checked["group_homologs"] = true_or_false("group_homologs", self.group_homologs)
        if self.threshold is not None:
            checked["threshold"] = positive_number("--threshold", self.threshold, below=1)
        if self.method is not None:
            checked["method"] = ",".join(map(str, _one_or_many(self.method)))
        if self.alphabet is not None:
            checked["alphabet"] = one_of("--alphabet", self.alphabet, ALPHABETS)
        if self.gap is not None:
            checked["gap"] = whole_number("--gap", self.gap, least=0)
        if self.ranker is not None:
            checked["ranker"] = one_of("--ranker", self.ranker, get_args(Ranker))
        if self.top is not None:
            checked["top"] = whole_number("--top", self.top, least=1)
        for name, values in (("c", self.c), ("gamma", self.gamma)):
            if values is not None:
                checked[name] = tuple(
                    positive_number(f"--{name}", value, below=_LARGEST_SVM_SETTING)
                    for value in _one_or_many(values)
                )
        return checked


def recipe_or_default(recipe: object) -> Recipe:
    if recipe is None:
        return Recipe()
    if not isinstance(recipe, Recipe):
        raise TfpmError(f"the recipe must be a Recipe, not a {type(recipe).__name__}")
    return recipe


def _one_or_many(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [values]
