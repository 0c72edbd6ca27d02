"""Score every protein by a classifier that was fitted without its fold."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from tfpm_core.external.threads import with_progress
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold
from tfpm_core.learning.grid_search import decisions
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.learning.svm import grid_for

_FOLDS_WORTH_A_WARNING = 50

log = logging.getLogger(__name__)


def cross_validate(
    data: Dataset, recipe: Recipe, folds: Sequence[Fold], threads: int, progress: bool = False
) -> Numbers:
    """Return each protein's probability. Every choice of the recipe is made anew in each fold."""
    if len(folds) > _FOLDS_WORTH_A_WARNING:
        log.info("the whole recipe is refitted %d times, which may take hours", len(folds))
    scores = np.empty(len(data.labels))
    for fold in with_progress(folds, "folds", progress):
        fitted = fit(data.take(fold.train), recipe, threads)
        scores[fold.test] = fitted.probabilities(data.take(fold.test))
    return scores


def is_fixed_svm(data: Dataset, recipe: Recipe) -> bool:
    """Tell whether the recipe is an SVM with nothing left to choose."""
    if recipe.classifier != "svm" or recipe.ranker:
        return False
    grid = grid_for(data, recipe)
    return len(grid.c) == len(grid.gamma) == len(data.space.candidates) == 1


def cross_validate_fixed_svm(
    data: Dataset, recipe: Recipe, folds: Sequence[Fold], threads: int
) -> Numbers:
    """Score as Sang 2020 does: with no calibration, so that the SVM's own sign is the call.

    The folds share one kernel, which makes a jackknife take seconds.
    """
    by_fold = decisions(data.values, data.labels, folds, grid_for(data, recipe), threads)
    scores = np.empty(len(data.labels))
    for fold, decided in zip(folds, by_fold, strict=True):
        scores[fold.test] = expit(decided.ravel())
    return scores
