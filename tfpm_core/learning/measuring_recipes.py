"""Measure a recipe by cross-validation, beside the baseline on the same folds."""

import logging
from typing import Literal

import numpy as np

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work
from tfpm_core.homology.comparison import MOST_PROTEINS
from tfpm_core.io.labels import Labelled
from tfpm_core.learning.cross_validation import (
    cross_validate,
    cross_validate_fixed_svm,
    is_fixed_svm,
    nearest_homolog,
)
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold, equalised, fewest_groups, grouped_folds, jackknife_folds
from tfpm_core.learning.loading import FEWEST_GROUPS, load_dataset, with_homology
from tfpm_core.learning.metrics import Measure
from tfpm_core.learning.outcome import Outcome, baseline_rows
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.records.arrays import Indices, Labels

FoldChoice = int | Literal["jackknife"] | None

_USUAL_FOLDS = 10
# Folds that train on less than this share of a class say little of a model that trains on all.
_SHARE_WORTH_A_WARNING = 0.6

log = logging.getLogger(__name__)


def measure_recipe(
    labelled: Labelled, recipe: Recipe, choice: FoldChoice, inputs: ExtraInputs, work: Work
) -> Outcome:
    data = load_dataset(labelled, recipe, inputs)
    if recipe.allow_leaks:
        log.warning("with --allow-leaks these figures may be far too high")
    elif data.space.selected:
        raise TfpmError(
            "this feature table is reduced, as by `tfpm select`, which sees the labels, so "
            "cross-validating it would leak them and inflate the figures. Give the full table with "
            "--ranker and --top, which selects inside each fold; --allow-leaks overrides this"
        )
    # Where only the baseline needs the alignments, a set that is too large does without it.
    needs_alignments = recipe.group_homologs or recipe.classifier == "homology"
    if needs_alignments or len(data.labels) <= MOST_PROTEINS:
        data = with_homology(data, recipe, work)

    keeps_groups = recipe.group_homologs or not recipe.allow_leaks
    groups = data.groups if keeps_groups else np.arange(len(data.labels))
    folds = _outer_folds(data, groups, choice, recipe.seed)
    by_sign = choice == "jackknife" and is_fixed_svm(data, recipe)
    is_papers_jackknife = by_sign and not recipe.group_homologs
    if keeps_groups and not is_papers_jackknife:
        folds = equalised(folds, data.labels, groups, recipe.seed)
        _warn_if_little_is_left(data.labels, folds[0])
    if by_sign:
        scored = cross_validate_fixed_svm(data, recipe, folds, work.threads)
    else:
        scored = cross_validate(data, recipe, folds, work)

    baseline = nearest_homolog(data.pairs, data.labels, folds) if data.pairs else None
    measures = [
        *scored.measures(data.groups, recipe.seed),
        Measure("skipped", len(labelled.proteins) - len(data.proteins)),
        *baseline_rows(baseline, data.groups, recipe.seed),
    ]
    return Outcome(measures, scored)


def _outer_folds(data: Dataset, groups: Indices, choice: FoldChoice, seed: int) -> list[Fold]:
    fewest = fewest_groups(data.labels, groups)
    if fewest < FEWEST_GROUPS:
        raise TfpmError(
            f"one class is only {fewest} group(s) of homologs, too few to measure how well new "
            "families are found; --no-group-homologs measures new members of these families"
        )
    if choice == "jackknife":
        return jackknife_folds(groups)
    return grouped_folds(data.labels, groups, choice or min(_USUAL_FOLDS, fewest), seed)


def _warn_if_little_is_left(labels: Labels, fold: Fold) -> None:
    for name, label in (("positives", True), ("negatives", False)):
        total, kept = (labels == label).sum(), (labels[fold.train] == label).sum()
        if kept < _SHARE_WORTH_A_WARNING * total:
            log.warning(
                "one group of homologs holds many of the %s, so each fold trains on only %d of "
                "the %d, and a model of them all may do better than these figures",
                *(name, kept, total),
            )
