"""The `evaluate` stage: measure a model on a test set, or a recipe by cross-validation."""

import logging
from typing import Literal, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core.arguments import FilePath, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, thread_count
from tfpm_core.homology.comparison import MOST_PROTEINS, align_all_pairs
from tfpm_core.homology.relatives import find_groups, identical_groups
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.images import image_format
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.tables import write_table
from tfpm_core.learning.cross_validation import (
    cross_validate,
    cross_validate_fixed_svm,
    is_fixed_svm,
    nearest_homolog,
)
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import (
    Fold,
    Indices,
    equalised,
    fewest_groups,
    grouped_folds,
    jackknife_folds,
)
from tfpm_core.learning.headings import check_heading, task_from_heading
from tfpm_core.learning.loading import FEWEST_GROUPS, load_dataset, with_homology
from tfpm_core.learning.metrics import Measure, Scored
from tfpm_core.learning.plots import plot_curves
from tfpm_core.learning.recipe import Recipe, recipe_or_default
from tfpm_core.learning.testing import score_test_set
from tfpm_core.models.model import Model, load_model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.records.tasks import Task, task_named

FoldChoice = int | Literal["jackknife"] | None

_USUAL_FOLDS = 10
_BASELINE_MEASURES = ("auc", "mcc")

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
    folds: FoldChoice = None,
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
        model: A bundled model's name, or a file from `train`. The proteins that it trained on,
            and their near-copies, are measured apart, in rows whose names start with `seen_`.
        task: Which of the default model's answers is measured. The default is the one that the
            labels' heading names, or else `tf`.
        recipe: What to cross-validate.
        folds: The number of folds, or `jackknife` to leave out one group at a time. The default
            is 10, or fewer if a class has fewer groups.
        profiles: An archive from `build_profiles`, for a model or recipe that reads profiles.
        features: A feature table, in place of computed features.
        output: A file for the measures as a table.
        plot: A file for an image of the ROC and precision-recall curves.
        threads: The default is every core that the process may use.
        progress: Whether to show the progress of long steps on standard error.

    Returns:
        Each measure with its 95% interval, the counts of positives, negatives and skipped, and the
        measures of a baseline that gives each protein the label of its nearest labelled homolog.
    """
    labelled, recipe = require_labelled(labelled), recipe_or_default(recipe)
    inputs, work = ExtraInputs(profiles, features), Work(thread_count(threads), progress)
    loaded = None if model is None else load_model(model)
    check_outputs([*labelled.sources, profiles, features, loaded and loaded.path], [output, plot])
    if plot:
        image_format(plot)
    if folds is not None and folds != "jackknife":
        folds = whole_number("--folds", folds, least=2)
    question = _task_of(loaded, task, labelled.heading)

    if loaded and question:
        outcome = _test_model(labelled, loaded, question, recipe, inputs, work)
    else:
        recipe = recipe.completed(bool(profiles or features))
        with threadpool_limits(1, "blas"):
            outcome = _test_recipe(labelled, recipe, folds, inputs, work)
    _say_what_it_means(outcome.measures, "the model" if loaded else "the recipe")

    measures = outcome.measures
    if question:
        # The table holds only numbers, so the task is named by a row of its own.
        measures = [*measures, Measure(f"task_{question.name}", None)]
    if plot:
        plot_curves(outcome.scored, plot)
    if output:
        write_table(output, Measure._fields, measures)
    return measures


def _task_of(model: Model | None, name: str | None, heading: str | None) -> Task | None:
    """Return the task that the labels are for. A recipe can be measured without one."""
    if name is not None:
        task = task_named(name)
    elif model is None:
        return None
    else:
        task = model.tasks[0] if len(model.tasks) == 1 else task_from_heading(heading)
    if model and task not in model.tasks:
        answered = ", ".join(one.name for one in model.tasks)
        raise TfpmError(f"the model {model.name} answers {answered}, not {name}")
    check_heading(heading, task)
    log.info("measuring the task %s", task.name)
    return task


def _test_recipe(
    labelled: Labelled, recipe: Recipe, choice: FoldChoice, inputs: ExtraInputs, work: Work
) -> _Outcome:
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

    groups = np.arange(len(data.labels)) if recipe.allow_leaks else data.groups
    folds = _outer_folds(data, groups, choice, recipe.seed)
    by_sign = choice == "jackknife" and is_fixed_svm(data, recipe)
    follows_a_paper = recipe.allow_leaks or (by_sign and not recipe.group_homologs)
    if not follows_a_paper:
        folds = equalised(folds, data.labels, groups, recipe.seed)
    if by_sign:
        scored = cross_validate_fixed_svm(data, recipe, folds, work.threads)
    else:
        scored = cross_validate(data, recipe, folds, work)

    baseline = nearest_homolog(data.pairs, data.labels, folds) if data.pairs else None
    measures = [
        *scored.measures(data.groups, recipe.seed),
        Measure("skipped", len(labelled.proteins) - len(data.proteins)),
        *_baseline_rows(baseline, data.groups, recipe.seed),
    ]
    return _Outcome(measures, scored)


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


def _test_model(
    labelled: Labelled, model: Model, task: Task, recipe: Recipe, inputs: ExtraInputs, work: Work
) -> _Outcome:
    test = score_test_set(labelled, model, task, inputs, work)
    groups = identical_groups(test.sequences)
    if recipe.group_homologs and test.sequences:
        groups = find_groups(align_all_pairs(test.sequences, work)).homologs

    seen, new = test.seen, ~test.seen
    on_new = Scored(test.labels[new], test.scores[new], test.calls[new])
    measures = on_new.measures(groups[new], recipe.seed)
    if seen.any():
        log.warning(
            "the model trained on %d of these %d proteins, or on near-copies of them; "
            "they count only in the seen_ rows",
            seen.sum(),
            len(seen),
        )
        on_seen = Scored(test.labels[seen], test.scores[seen], test.calls[seen])
        for row in on_seen.measures(groups[seen], recipe.seed):
            measures.append(row._replace(measure=f"seen_{row.measure}"))

    baseline = None
    if test.baseline is not None:
        baseline = Scored(test.labels[new], test.baseline[new], test.baseline[new] > 0)
    measures.append(Measure("skipped", len(labelled.proteins) - len(test.labels)))
    return _Outcome([*measures, *_baseline_rows(baseline, groups[new], recipe.seed)], on_new)


def _baseline_rows(baseline: Scored | None, groups: Indices, seed: int) -> list[Measure]:
    measured = {row.measure: row for row in baseline.measures(groups, seed)} if baseline else {}
    rows = [measured.get(name, Measure(name, None)) for name in _BASELINE_MEASURES]
    return [row._replace(measure=f"baseline_{row.measure}") for row in rows]


def _say_what_it_means(measures: list[Measure], subject: str) -> None:
    by_name = {row.measure: row for row in measures}
    auc, baseline = by_name["auc"], by_name["baseline_auc"]
    if auc.value is None or auc.low is None:
        return
    if auc.low <= 0.5:
        log.warning("%s may be no better than guessing: its AUC could be 0.5", subject)
    if baseline.value is None:
        log.info("there is no baseline, since the training proteins are not at hand or too many")
    elif auc.value <= baseline.value:
        log.warning(
            "%s (AUC %.3f) does not beat the nearest labelled homolog (%.3f): "
            "a BLAST search would do as well",
            *(subject, auc.value, baseline.value),
        )
    else:
        message = "%s has an AUC of %.3f, and the nearest labelled homolog %.3f"
        log.info(message, subject, auc.value, baseline.value)
