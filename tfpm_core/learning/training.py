"""The `train` stage."""

import logging
from dataclasses import replace

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core import __version__
from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, thread_count
from tfpm_core.homology.relatives import find_groups
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.labels import Labelled, require_labelled
from tfpm_core.io.outputs import draft
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import Fitted
from tfpm_core.learning.folds import fewest_groups
from tfpm_core.learning.headings import check_heading
from tfpm_core.learning.loading import FEWEST_GROUPS, load_dataset, with_homology
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.recipe import Recipe, recipe_or_default
from tfpm_core.models.card import FORMAT_VERSION, Card, Json, Training
from tfpm_core.models.model import Model
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.models.references import References
from tfpm_core.models.saving import model_bytes
from tfpm_core.prediction.only_tfs import TfFinder
from tfpm_core.records.tasks import METHYL, Task, task_named

# A model whose calls on its own training proteins have a lower MCC than this has learned nothing.
_LEAST_TRAINING_MCC = 0.1
# A set counts as one of TFs if the default model, which misses about one in ten, finds this share.
_SHARE_OF_TFS = 0.8
# The export is checked on about this many proteins, and must typically come this close.
_PROTEINS_CHECKED = 10
_LARGEST_DIFFERENCE = 0.02

log = logging.getLogger(__name__)


def train(
    labelled: Labelled,
    output: FilePath,
    *,
    task: str,
    recipe: Recipe | None = None,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    keep_sequences: bool = True,
    threads: int | None = None,
    progress: bool = False,
) -> Json:
    """Fit a recipe, write the model for `predict`, and return its card.

    Args:
        labelled: The proteins to learn from.
        output: The model's file.
        task: A word for what a positive is, such as `kinase`. It names the model's two columns.
            `tf`, `dbp` and `methyl` give the default model's columns.
        recipe: The features and the classifier.
        profiles: An archive from `build_profiles`, for a recipe that reads profiles.
        features: A feature table to learn from, in place of computed features.
        keep_sequences: Whether the model file holds the training sequences and their labels.
            The default recipe needs them. `evaluate` uses them to set near-copies apart.
        threads: The default is every core that the process may use.
        progress: Whether to show the progress of long steps on standard error.

    Raises:
        TfpmError: A sequence has both labels, or the recipe learns nothing from the labels.
    """
    labelled, question = require_labelled(labelled), task_named(task)
    inputs, work = ExtraInputs(profiles, features), Work(thread_count(threads), progress)
    recipe = recipe_or_default(recipe).completed(bool(profiles or features))
    if recipe.classifier == "homology" and not keep_sequences:
        raise TfpmError("the homology classifier needs its sequences: choose another --classifier")
    check_heading(labelled.heading, question)
    check_outputs([*labelled.sources, profiles, features], [output])

    # The search has threads of its own, and each would start more for its matrix products.
    with threadpool_limits(1, "blas"):
        data = load_dataset(labelled, recipe, inputs)
        if recipe.group_homologs or recipe.classifier == "homology":
            data = _with_enough_groups(with_homology(data, recipe, work))
        fitted = fit(data, recipe, work)
        if not recipe.allow_leaks:
            _refuse_if_useless(fitted, data)
        return write_model(fitted, data, question, recipe, output, keep_sequences)


def _with_enough_groups(data: Dataset) -> Dataset:
    """Loosen the groups of a class that is only a few families, which is still worth learning."""
    families = fewest_groups(data.labels, data.groups)
    if data.pairs is None or families >= FEWEST_GROUPS:
        return data
    log.warning(
        "one class is only %d group(s) of homologs, so the model will find new members of those "
        "families, but probably no others",
        families,
    )
    groups = find_groups(data.pairs)
    has_enough = fewest_groups(data.labels, groups.near_copies) >= FEWEST_GROUPS
    return replace(data, groups=groups.near_copies if has_enough else groups.identical)


def _refuse_if_useless(fitted: Fitted, data: Dataset) -> None:
    if fitted.reverses_ranking:
        raise TfpmError(
            "the calibration reverses the ranking: proteins left out of training score against "
            "their labels, so these features hold no signal or near-identical sequences disagree. "
            "Check with `tfpm audit`, and try other features or the default recipe; "
            "--allow-leaks overrides this, only to reproduce a paper"
        )
    probabilities = fitted.probabilities(data)
    on_itself = Scored(data.labels, probabilities, fitted.calls(probabilities))
    if on_itself.performance().mcc < _LEAST_TRAINING_MCC:
        raise TfpmError(
            "the model cannot tell even its own training proteins apart, so none was written: "
            "check the labels, add proteins, or try another recipe"
        )


def write_model(
    fitted: Fitted, data: Dataset, task: Task, recipe: Recipe, path: FilePath, keep_sequences: bool
) -> Json:
    """Export a fitted classifier with its card, and return the card."""
    positives = int(data.labels.sum())
    card = Card(
        format_version=FORMAT_VERSION,
        tfpm_core_version=__version__,
        predictor=fitted.predictor,
        task=task.name,
        input=fitted.model_input,
        thresholds={task.name: fitted.threshold},
        only_for_tfs=task == METHYL and _holds_only_tfs(data),
        recipe=msgspec.to_builtins(recipe),
        chosen=fitted.chosen,
        training=Training(positives, len(data.labels) - positives, data.space.selected),
    )
    references = References(data.sequences, data.labels.tolist()) if keep_sequences else None
    content = model_bytes(fitted.to_onnx(), card, data.sequences, references)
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
