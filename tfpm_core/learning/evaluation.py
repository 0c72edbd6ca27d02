"""The `evaluate` stage: measure a model on a test set, or a recipe by cross-validation."""

import logging
from typing import Literal, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core.arguments import FilePath, one_of, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import thread_count
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.images import image_format
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.tables import write_table
from tfpm_core.learning.cross_validation import (
    cross_validate,
    cross_validate_fixed_svm,
    is_fixed_svm,
)
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold, grouped_folds, jackknife_folds
from tfpm_core.learning.groups import group_sequences
from tfpm_core.learning.loading import load_dataset, without_skipped
from tfpm_core.learning.metrics import Measure, Scored
from tfpm_core.learning.plots import plot_curves
from tfpm_core.learning.recipe import Recipe, recipe_or_default
from tfpm_core.models.model import Model, load_model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.prediction.stage import predict_records
from tfpm_core.records.tasks import TASKS, TF, Task

DEFAULT_FOLDS = 10

# A protein that gets no answer, such as a TF of unknown methylation preference, is a toss-up.
_SCORE_OF_NO_ANSWER = 0.5

log = logging.getLogger(__name__)


class _Outcome(NamedTuple):
    """The rows of measures, and the scores behind the main ones."""

    measures: list[Measure]
    scored: Scored


def evaluate(
    labelled: Labelled,
    *,
    model: FilePath | Model | None = None,
    task: str | None = None,
    recipe: Recipe | None = None,
    folds: int | Literal["jackknife"] = DEFAULT_FOLDS,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    output: FilePath | None = None,
    plot: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> list[Measure]:
    """Measure a model on the labelled proteins or, with no model, cross-validate a recipe.

    Args:
        labelled: The proteins to measure on.
        model: A bundled model's name, or a file from `train`. The proteins that it trained on are
            measured apart, in rows whose names start with `seen_`.
        task: Which of the default model's answers is measured. The default is `tf`.
        recipe: What to cross-validate.
        folds: The number of folds, or `jackknife` to leave out one protein at a time.
        profiles: An archive from `build_profiles`, for a model or recipe that reads profiles.
        features: A feature table, in place of computed features.
        output: A file for the measures as a table.
        plot: A file for an image of the ROC and precision-recall curves.
        threads: The default is every core that the process may use.
        progress: Whether to draw a progress bar, if standard error is a terminal.

    Returns:
        Each measure with its 95% interval, and the counts of positives, negatives and skipped.
    """
    labelled, recipe = require_labelled(labelled), recipe_or_default(recipe)
    threads = thread_count(threads)
    inputs = ExtraInputs(profiles, features)
    loaded = None if model is None else load_model(model)
    check_outputs([*labelled.sources, profiles, features, loaded and loaded.path], [output, plot])
    if plot:
        image_format(plot)

    if loaded:
        outcome = _test_model(labelled, loaded, _task_of(loaded, task), recipe, inputs, threads)
    else:
        count = None if folds == "jackknife" else whole_number("--folds", folds, least=2)
        outcome = _test_recipe(labelled, recipe, count, inputs, threads, progress)
    if plot:
        plot_curves(outcome.scored, plot)
    if output:
        write_table(output, Measure._fields, outcome.measures)
    return outcome.measures


def _test_recipe(
    labelled: Labelled,
    recipe: Recipe,
    fold_count: int | None,
    inputs: ExtraInputs,
    threads: int,
    progress: bool,
) -> _Outcome:
    """Cross-validate a recipe. A `fold_count` of None asks for the jackknife."""
    with threadpool_limits(1, "blas"):
        data = load_dataset(labelled, recipe, inputs, threads)
        folds = _outer_folds(data, recipe, fold_count)
        if fold_count is None and is_fixed_svm(data, recipe):
            scores = cross_validate_fixed_svm(data, recipe, folds, threads)
        else:
            scores = cross_validate(data, recipe, folds, threads, progress)
    scored = Scored(data.labels, scores)
    skipped = Measure("skipped", len(labelled.proteins) - len(data.proteins))
    return _Outcome([*scored.measures(data.groups, recipe.seed), skipped], scored)


def _outer_folds(data: Dataset, recipe: Recipe, count: int | None) -> list[Fold]:
    groups = data.groups
    if recipe.allow_leaks:
        log.warning("with --allow-leaks these figures may be far too high")
        groups = np.arange(len(data.labels))
    elif data.space.selected:
        raise TfpmError(
            "this feature table is reduced, as by `tfpm select`, which sees the labels, so "
            "cross-validating it would leak them and inflate the figures. Give the full table with "
            "--ranker and --top, which selects inside each fold; --allow-leaks overrides this"
        )
    if count is None:
        return jackknife_folds(groups)
    return grouped_folds(data.labels, groups, count, recipe.seed)


def _task_of(model: Model, name: str | None) -> Task:
    if name is None:
        return TF if TF in model.tasks else model.tasks[0]
    task = TASKS[one_of("--task", name, TASKS)]
    if task not in model.tasks:
        raise TfpmError(f"the model {model.name} answers {model.tasks[0].name}, not {name}")
    return task


def _test_model(
    labelled: Labelled, model: Model, task: Task, recipe: Recipe, inputs: ExtraInputs, threads: int
) -> _Outcome:
    if model.typed_card.training.features_selected_beforehand:
        log.warning(
            "this model's features came from `tfpm select`; if that saw these proteins' labels, "
            "the figures are too high"
        )
    results = list(predict_records(labelled.proteins, model, inputs, threads))
    proteins, labels = without_skipped([result.protein for result in results], labelled.labels)
    rows = [result.row for result in results if not result.protein.skipped]
    probabilities = [task.probability_in(row) for row in rows]
    scores = np.array([_SCORE_OF_NO_ANSWER if one is None else one for one in probabilities])
    calls = np.array([task.is_positive_in(row) for row in rows], dtype=bool)

    sequences = [protein.sequence for protein in proteins]
    groups = group_sequences(sequences, recipe.group_homologs, threads)
    seen = np.array(model.trained_on(sequences), dtype=bool)
    on_unseen = Scored(labels[~seen], scores[~seen], calls[~seen])
    measures = on_unseen.measures(groups[~seen], recipe.seed)
    if seen.any():
        message = "the model trained on %d of these %d proteins; they count only in the seen_ rows"
        log.warning(message, seen.sum(), len(seen))
        on_seen = Scored(labels[seen], scores[seen], calls[seen])
        for row in on_seen.measures(groups[seen], recipe.seed):
            measures.append(row._replace(measure=f"seen_{row.measure}"))
    return _Outcome([*measures, Measure("skipped", len(results) - len(rows))], on_unseen)
