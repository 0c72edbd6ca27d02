"""The `evaluate` stage: measure a model on a test set, or a recipe by cross-validation."""

import logging

from threadpoolctl import threadpool_limits

from tfpm_core.arguments import FilePath, whole_number
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, thread_count
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.images import image_format
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.outputs import Drafts
from tfpm_core.io.tables import write_table
from tfpm_core.learning.headings import check_heading, task_from_heading
from tfpm_core.learning.measuring_models import measure_model
from tfpm_core.learning.measuring_recipes import FoldChoice, measure_recipe
from tfpm_core.learning.metrics import Measure
from tfpm_core.learning.outcome import say_what_it_means
from tfpm_core.learning.plots import plot_curves
from tfpm_core.learning.recipe import Recipe, recipe_or_default
from tfpm_core.models.model import Model, load_model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.records.tasks import Task, task_named

log = logging.getLogger(__name__)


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
        outcome = measure_model(labelled, loaded, question, recipe, inputs, work)
    else:
        recipe = recipe.completed(bool(profiles or features))
        with threadpool_limits(1, "blas"):
            outcome = measure_recipe(labelled, recipe, folds, inputs, work)
    say_what_it_means(outcome.measures, "the model" if loaded else "the recipe")

    measures = outcome.measures
    if question:
        # The table holds only numbers, so the task is named by a row of its own.
        measures = [*measures, Measure(f"task_{question.name}", None)]
    with Drafts() as drafts:
        if plot:
            plot_curves(outcome.scored, drafts.file(plot))
        if output:
            write_table(drafts.file(output), Measure._fields, measures)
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
