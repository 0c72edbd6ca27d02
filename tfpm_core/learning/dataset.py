"""Labelled proteins as the arrays that a recipe learns from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tfpm_core.features.method import FeatureMethod, Matrix
from tfpm_core.homology.comparison import AllPairs
from tfpm_core.learning.folds import Fold, equalised, folds_that_fit, grouped_folds, plain_folds
from tfpm_core.learning.recipe import Recipe
from tfpm_core.profiles.profile import Profile
from tfpm_core.records.arrays import Indices, Labels
from tfpm_core.records.protein import Protein
from tfpm_core.records.provenance import Provenance


@dataclass(frozen=True)
class FeatureSpace:
    """What the columns of a data set's values are.

    Attributes:
        columns: Their names.
        methods: What computes them, or none if any is the user's own.
        candidates: Sets of columns, by position, among which the search chooses one.
        selected: Whether they were chosen beforehand, by a step that saw the labels.
        select_again: If the recipe selected the candidate, this selects anew from other proteins.
    """

    columns: list[str] = field(default_factory=list)
    methods: list[FeatureMethod] = field(default_factory=list)
    candidates: list[list[int]] = field(default_factory=list)
    selected: bool = False
    select_again: Callable[["Dataset"], list[int]] | None = None


@dataclass(frozen=True)
class Dataset:
    """The proteins that can be learned from, with a row for each in every array.

    Attributes:
        groups: Proteins with the same number must share a fold.
        values: The features. There are no columns for a classifier that reads no features.
        profiles: The profiles, for a classifier that reads them whole.
        provenance: How the profiles were made, whether they are read whole or through features.
        pairs: The alignment scores of all pairs, where anything needs them.
    """

    proteins: list[Protein]
    labels: Labels
    groups: Indices
    values: Matrix
    space: FeatureSpace = field(default_factory=FeatureSpace)
    profiles: list[Profile] = field(default_factory=list)
    provenance: Provenance | None = None
    pairs: AllPairs | None = None

    @property
    def sequences(self) -> list[str]:
        return [protein.sequence for protein in self.proteins]

    def take(self, rows: Indices) -> "Dataset":
        """Return the data set of only these rows."""
        return replace(
            self,
            proteins=[self.proteins[row] for row in rows],
            labels=self.labels[rows],
            groups=self.groups[rows],
            values=self.values[rows],
            profiles=[self.profiles[row] for row in rows] if self.profiles else [],
            pairs=self.pairs.take(rows) if self.pairs else None,
        )

    def values_for(self, fold: Fold, positions: list[int]) -> Matrix:
        """Return these columns or, if a selection chose them, those that the fold's own chooses.

        Columns that were chosen with the fold's test proteins would flatter their scores.
        """
        if self.space.select_again:
            positions = self.space.select_again(self.take(fold.train))
        return self.values[:, positions]

    def inner_folds(self, recipe: Recipe, repeats: int = 1) -> list[Fold]:
        """Return the folds on which a classifier makes its choices."""
        count = folds_that_fit(recipe.search_folds, self.labels, self.groups)
        if recipe.allow_leaks and not recipe.group_homologs:
            return plain_folds(self.labels, count, recipe.seed, repeats)
        folds = grouped_folds(self.labels, self.groups, count, recipe.seed, repeats)
        if recipe.group_homologs:
            return equalised(folds, self.labels, self.groups, recipe.seed)
        return folds
