"""What to train: the features, their selection and the classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from tfpm_core.errors import TfpmError
from tfpm_core.vocabulary import Classifier, Ranker


@dataclass(frozen=True)
class Recipe:
    """The settings that `train` and `evaluate` share. None leaves a choice to the search.

    Attributes:
        method: rgdc, or any of aac, act and cct. The default is all three with profiles, and
            rgdc without.
        alphabet, gap: of rgdc. An SVM tries them all; other classifiers use 8 and 3.
        ranker, top: keep the `top` features by importance; with no `top`, cross-validation
            chooses how many.
        c, gamma: values for an SVM to try, in place of the papers' grids.
        search_folds, search_repeats: the cross-validation that makes these choices.
        input_length, learning_rate, epochs: of the CNN.
        allow_leaks: follow the papers where that inflates scores: accept conflicting labels,
            a calibration that reverses the ranking, and features selected beforehand, and let
            identical sequences fall in different folds.
    """

    classifier: Classifier = "svm"
    method: str | None = None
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
    group_homologs: bool = False
    allow_leaks: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "--classifier is svm, forest, xgboost or cnn": self.classifier in get_args(Classifier),
            "--ranker is xgboost, xgboost-splits or forest": self.ranker
            in (None, *get_args(Ranker)),
            "--c and --gamma are for an SVM": self.classifier == "svm"
            or not (self.c or self.gamma),
            "--top needs --ranker": self.top is None or self.ranker is not None,
            "--top must be 1 or more": self.top is None or self.top >= 1,
            "--c and --gamma must be above 0": all(
                0 < value < 1e30 for value in [*(self.c or ()), *(self.gamma or ())]
            ),
            "--search-folds must be 2 or more": self.search_folds >= 2,
            "--search-repeats and --epochs must be 1 or more": min(self.search_repeats, self.epochs)
            > 0,
            "--input-length must be from 16 to 10,000": 16 <= self.input_length <= 10_000,
            "--learning-rate must be between 0 and 1": 0 < self.learning_rate < 1,
            "--seed must be from 0 to 4,000,000,000": 0 <= self.seed <= 4_000_000_000,
            "the CNN reads whole profiles, so it takes no --method or --ranker": not (
                self.classifier == "cnn" and (self.method or self.ranker)
            ),
        }
        for rule, holds in limits.items():
            if not holds:
                raise TfpmError(rule)
