"""The `evaluate` stage: a model on a test set, or a recipe by cross-validation."""

import logging
from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from tfpm_core.errors import TfpmError
from tfpm_core.files import FilePath
from tfpm_core.labels import Labelled
from tfpm_core.learning import svm
from tfpm_core.learning.classifiers import fit, grid_for
from tfpm_core.learning.dataset import Dataset, group_proteins, load_dataset, warn_of_skipped
from tfpm_core.learning.folds import Fold, jackknife_folds, make_folds
from tfpm_core.learning.metrics import Measure, Numbers, Scored
from tfpm_core.learning.recipe import Recipe
from tfpm_core.model import Model, load_model
from tfpm_core.parallel import thread_count, with_progress
from tfpm_core.plots import plot_curves
from tfpm_core.prediction import predict_records

log = logging.getLogger(__name__)


def evaluate(
    labelled: Labelled,
    *,
    model: FilePath | Model | None = None,
    task: str | None = None,
    recipe: Recipe | None = None,
    folds: int | Literal["jackknife"] = 10,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    plot: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> list[Measure]:
    """Measure `model` on the labelled proteins or, with no model, cross-validate `recipe`.

    Proteins that the model trained on are measured apart, in rows whose names start `seen_`.
    `task` says which of the default model's answers is measured (default: tf). `plot` names an
    image of the ROC and precision-recall curves.
    """
    recipe, threads = recipe or Recipe(), thread_count(threads)
    if model is not None:
        rows, scored = _test(labelled, load_model(model), task, recipe, profiles, features, threads)
    else:
        with threadpool_limits(1, "blas"):
            data = load_dataset(labelled, recipe, profiles, features, threads)
            splits = _folds(data, recipe, folds)
            scores = cross_validate(data, recipe, splits, threads, progress, folds == "jackknife")
        scored = Scored(data.labels, scores)
        rows = [*scored.measures(data.groups, recipe.seed), *_counts(scored)]
        rows.append(Measure("skipped", len(labelled.proteins) - len(data.proteins)))
    if plot:
        plot_curves(scored, plot)
    return rows


def _counts(scored: Scored) -> list[Measure]:
    positives = int(scored.labels.sum())
    return [Measure("positives", positives), Measure("negatives", len(scored.labels) - positives)]


def _folds(data: Dataset, recipe: Recipe, folds: int | str) -> list[Fold]:
    if data.selected and not recipe.allow_leaks:
        raise TfpmError(
            "this feature table is reduced, as by `tfpm select`, which sees the labels, so "
            "cross-validating it would leak them and inflate the figures. Give the full table with "
            "--ranker and --top, which selects inside each fold; --allow-leaks overrides this"
        )
    if recipe.allow_leaks:
        log.warning("with --allow-leaks these figures may be far too high")
    groups = np.arange(len(data.labels)) if recipe.allow_leaks else data.groups
    if folds == "jackknife":
        return jackknife_folds(groups)
    if not isinstance(folds, int) or folds < 2:
        raise TfpmError(f"--folds must be 2 or more, not {folds}")
    return make_folds(data.labels, groups, folds, recipe.seed)


def cross_validate(
    data: Dataset,
    recipe: Recipe,
    folds: Sequence[Fold],
    threads: int,
    progress: bool = False,
    by_sign: bool = False,
) -> Numbers:
    """Score each protein from 0 to 1 by a classifier that never saw its fold.

    With `by_sign`, an SVM that has nothing to choose is not calibrated: its folds share a kernel,
    and its own sign is the call, as in the second paper.
    """
    scores = np.empty(len(data.labels))
    grid = grid_for(data, recipe)
    fixed = len(grid.c) == len(grid.gamma) == len(data.candidates) == 1 and not recipe.ranker
    if recipe.classifier == "svm" and fixed and by_sign:
        found = svm.decisions(data.inputs, data.labels, folds, grid, threads)
        for (_, test), values in zip(folds, found, strict=True):
            scores[test] = expit(values[0, 0])
        return scores
    if len(folds) > 50:
        log.info("the whole recipe is refitted %d times, which may take hours", len(folds))
    for train, test in with_progress(folds, "folds", progress):
        scores[test] = fit(data.take(train), recipe, threads).probabilities(data.take(test).inputs)
    return scores


def _test(
    labelled: Labelled,
    model: Model,
    task: str | None,
    recipe: Recipe,
    profiles: FilePath | None,
    features: FilePath | None,
    threads: int,
) -> tuple[list[Measure], Scored]:
    task = task or model.tasks[0]
    if task not in model.tasks:
        raise TfpmError(f"the model {model.name} answers {model.tasks[0]}, not {task}")
    if model.card.get("training", {}).get("features_selected_beforehand"):
        log.warning(
            "this model's features came from `tfpm select`; if that saw these proteins' labels, "
            "the figures are too high"
        )
    results = list(predict_records(labelled.proteins, model, profiles, features, threads))
    warn_of_skipped([p.skip(row.note or "") for p, row in results if row.status == "skipped"])
    kept = [index for index, (_, row) in enumerate(results) if row.status != "skipped"]
    proteins, rows = [results[i][0] for i in kept], [results[i][1] for i in kept]
    labels = np.array([labelled.labels[index] for index in kept], dtype=bool)
    # a methylation preference that is not known is as likely as not
    given = [getattr(row, f"{task}_probability") for row in rows]
    scores = np.array([0.5 if probability is None else probability for probability in given])
    calls = np.array([getattr(row, f"{task}_call") in ("yes", "methylated") for row in rows], bool)
    groups = group_proteins(proteins, recipe.group_homologs, threads)
    seen = np.array(model.trained_on(protein.sequence for protein in proteins), dtype=bool)

    def measure(part: np.ndarray, prefix: str) -> tuple[list[Measure], Scored]:
        scored = Scored(labels[part], scores[part], calls[part])
        found = [*scored.measures(groups[part], recipe.seed), *_counts(scored)]
        return [row._replace(measure=prefix + row.measure) for row in found], scored

    measures, unseen = measure(~seen, "")
    if seen.any():
        log.warning(
            "the model trained on %d of these %d proteins; they count only in the seen_ rows",
            *(seen.sum(), len(seen)),
        )
        measures += measure(seen, "seen_")[0]
    return [*measures, Measure("skipped", len(results) - len(kept))], unseen
