"""Score every protein by a classifier that was fitted without its fold."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from tfpm_core.external.threads import Work, map_in_order, with_progress
from tfpm_core.homology.comparison import AllPairs
from tfpm_core.homology.evidence import nearest_label
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold
from tfpm_core.learning.grid_search import MOST_SEARCHED, decisions
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.recipe import Recipe
from tfpm_core.learning.svm import grid_for
from tfpm_core.records.arrays import Labels

_FOLDS_WORTH_A_WARNING = 50
# Each fit holds its own copies of the features, which take 0.7 GB for 20,000 proteins.
_MOST_FITS_AT_ONCE = 2

log = logging.getLogger(__name__)


def cross_validate(data: Dataset, recipe: Recipe, folds: Sequence[Fold], work: Work) -> Scored:
    """Score and call each protein. Every choice, the threshold too, is made anew in each fold."""
    if len(folds) > _FOLDS_WORTH_A_WARNING:
        log.info("the whole recipe is refitted %d times, which may take hours", len(folds))
    scores = np.empty(len(data.labels))
    calls = np.empty(len(data.labels), dtype=bool)
    # The default recipe runs on one thread, so there the threads take different folds.
    side_by_side = min(work.threads, _MOST_FITS_AT_ONCE) if recipe.classifier == "homology" else 1

    def score(fold: Fold) -> None:
        fitted = fit(data.take(fold.train), recipe, Work(work.threads))
        scores[fold.test] = fitted.probabilities(data.take(fold.test))
        calls[fold.test] = fitted.calls(scores[fold.test])

    for _ in with_progress(
        map_in_order(score, folds, side_by_side), "folds", work.progress, len(folds)
    ):
        pass
    return Scored(data.labels, scores, calls)


def nearest_homolog(pairs: AllPairs, labels: Labels, folds: Sequence[Fold]) -> Scored:
    """Score each protein by its best hit among its fold's training proteins."""
    scores = np.empty(len(labels))
    for fold in folds:
        blocks = pairs.take(fold.test).significance_to(pairs.take(fold.train))
        for rows, bits in blocks:
            scores[fold.test[rows]] = nearest_label(bits, labels[fold.train])
    return Scored(labels, scores, scores > 0)


def is_fixed_svm(data: Dataset, recipe: Recipe) -> bool:
    """Tell whether the recipe is an SVM with nothing to choose, and whose kernel fits in memory."""
    if recipe.classifier != "svm" or recipe.ranker or len(data.labels) > MOST_SEARCHED:
        return False
    grid = grid_for(data, recipe)
    return len(grid.c) == len(grid.gamma) == len(data.space.candidates) == 1


def cross_validate_fixed_svm(
    data: Dataset, recipe: Recipe, folds: Sequence[Fold], threads: int
) -> Scored:
    """Score as Sang 2020 does: with no calibration, so that the SVM's own sign is the call.

    The folds share one kernel, which makes a jackknife take seconds.
    """
    grid = grid_for(data, recipe)._replace(centre=False)
    by_fold = decisions(data.values, data.labels, folds, grid, threads)
    scores = np.zeros(len(data.labels))
    for fold, decided in zip(folds, by_fold, strict=True):
        scores[fold.test] = expit(decided.ravel())
    return Scored(data.labels, scores)
