"""The `train` stage."""

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core import __version__
from tfpm_core.arguments import FilePath, one_of
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import thread_count
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.outputs import draft
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import Fitted
from tfpm_core.learning.loading import load_dataset
from tfpm_core.learning.recipe import Recipe, recipe_or_default
from tfpm_core.models.card import FORMAT_VERSION, Card, Json, Training
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.saving import model_bytes
from tfpm_core.prediction.only_tfs import TfFinder
from tfpm_core.records.tasks import METHYL, TASKS, Task

# A set counts as one of TFs if the default model, which misses about one in ten, finds this share.
_SHARE_OF_TFS = 0.8
# The export is checked on about this many proteins, and must typically come this close.
_PROTEINS_CHECKED = 10
_LARGEST_DIFFERENCE = 0.02


def train(
    labelled: Labelled,
    output: FilePath,
    *,
    task: str,
    recipe: Recipe | None = None,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> Json:
    """Fit a recipe, write the model for `predict`, and return its card.

    Args:
        labelled: The proteins to learn from.
        output: The model's file.
        task: What a positive is: `tf`, `dbp` or `methyl`. It names the model's two columns.
        recipe: The features and the classifier.
        profiles: An archive from `build_profiles`, for a recipe that reads profiles.
        features: A feature table to learn from, in place of computed features.
        threads: The default is every core that the process may use.

    Raises:
        TfpmError: A sequence has both labels, or the calibration reverses the ranking.
    """
    labelled, recipe = require_labelled(labelled), recipe_or_default(recipe)
    question = TASKS[one_of("--task", task, TASKS)]
    threads = thread_count(threads)
    check_outputs([*labelled.sources, profiles, features], [output])

    # The search has threads of its own, and each would start more for its matrix products.
    with threadpool_limits(1, "blas"):
        data = load_dataset(labelled, recipe, ExtraInputs(profiles, features), threads)
        fitted = fit(data, recipe, threads)
    if fitted.reverses_ranking and not recipe.allow_leaks:
        raise TfpmError(
            "the calibration reverses the ranking: proteins left out of training score against "
            "their labels, so the labels hold no signal or near-identical sequences disagree. "
            "Check with `tfpm audit`, and try --group-homologs or other features; "
            "--allow-leaks overrides this, only to reproduce a paper"
        )
    return write_model(fitted, data, question, recipe, output)


def write_model(fitted: Fitted, data: Dataset, task: Task, recipe: Recipe, path: FilePath) -> Json:
    """Export a fitted classifier with its card, and return the card."""
    positives = int(data.labels.sum())
    card = Card(
        format_version=FORMAT_VERSION,
        tfpm_core_version=__version__,
        predictor=fitted.predictor,
        task=task.name,
        input=fitted.model_input,
        thresholds={task.name: 0.5},
        only_for_tfs=task == METHYL and _holds_only_tfs(data),
        recipe=msgspec.to_builtins(recipe),
        chosen=fitted.chosen,
        training=Training(positives, len(data.labels) - positives, data.space.selected),
    )
    content = model_bytes(fitted.to_onnx(), card, data.sequences)
    model = Model(content, "the new model")
    _check_export(model, fitted, data)
    with draft(path) as written:
        written.write_bytes(content)
    return model.card


def _holds_only_tfs(data: Dataset) -> bool:
    return bool(np.mean(TfFinder().are_tfs(data.proteins)) >= _SHARE_OF_TFS)


def _check_export(model: Model, fitted: Fitted, data: Dataset) -> None:
    """Converters lag behind the libraries that they convert, and can go wrong in silence."""
    count = len(data.labels)
    sample = data.take(np.arange(0, count, count // _PROTEINS_CHECKED + 1))
    exported = np.array(fitted.exported_probabilities(model, sample))
    difference = np.median(np.abs(exported - fitted.probabilities(sample)))
    if np.isnan(difference) or difference > _LARGEST_DIFFERENCE:
        raise TfpmError("the exported model disagrees with the trained one, so none was written")
