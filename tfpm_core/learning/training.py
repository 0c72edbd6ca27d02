"""The `train` stage."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tfpm_core.errors import TfpmError
from tfpm_core.features.sources import positions_of
from tfpm_core.files import FilePath, draft
from tfpm_core.labels import Labelled
from tfpm_core.learning.classifiers import Fitted, fit
from tfpm_core.learning.dataset import Dataset, load_dataset
from tfpm_core.learning.recipe import Recipe
from tfpm_core.learning.saving import model_bytes
from tfpm_core.model import Model
from tfpm_core.parallel import thread_count
from tfpm_core.scoring import feature_probability, profile_probability
from tfpm_core.vocabulary import TASKS


def train(
    labelled: Labelled,
    output: FilePath,
    *,
    task: str,
    recipe: Recipe | None = None,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Fit a recipe, write the model for `predict`, and return its card.

    `task` is tf, dbp or methyl, and names the model's columns in the prediction table.

    Raises:
        TfpmError: a sequence has both labels, or the calibration reverses the ranking.
    """
    if task not in TASKS:
        raise TfpmError(f"the task must be tf, dbp or methyl, not {task!r}")
    recipe, threads = recipe or Recipe(), thread_count(threads)
    with draft(output) as written, threadpool_limits(1, "blas"):
        data = load_dataset(labelled, recipe, profiles, features, threads)
        fitted = fit(data, recipe, threads)
        if fitted.reversed and not recipe.allow_leaks:
            raise TfpmError(
                "the calibration reverses the ranking: proteins left out of training score against "
                "their labels, so the labels hold no signal or near-identical sequences disagree. "
                "Check with `tfpm audit`, and try --group-homologs or other features; "
                "--allow-leaks overrides this, only to reproduce a paper"
            )
        return write_model(fitted, data, task, recipe, written)


def write_model(
    fitted: Fitted, data: Dataset, task: str, recipe: Recipe, path: Path
) -> dict[str, Any]:
    """Export a fitted classifier with its card, and return the card."""
    positives = int(data.labels.sum())
    card: dict[str, Any] = {
        "task": task,
        "input": fitted.input | {"profiles": data.profiles},
        "thresholds": {task: 0.5},
        "recipe": asdict(recipe),
        "chosen": fitted.chosen,
        "training": {
            "positives": positives,
            "negatives": len(data.labels) - positives,
            "features_selected_beforehand": data.selected,
        },
    }
    content = model_bytes(fitted.to_onnx(), card, [protein.sequence for protein in data.proteins])
    model = Model(content, "the new model")
    _check_export(model, fitted, data)
    path.write_bytes(content)
    return model.card


def _check_export(model: Model, fitted: Fitted, data: Dataset) -> None:
    """Converters lag behind the libraries that they convert, and can go wrong in silence."""
    inputs = data.take(np.arange(0, len(data.labels), len(data.labels) // 10 + 1)).inputs
    if data.columns:
        positions = positions_of(model.input["columns"], data.columns)
        exported = [feature_probability(model, row[positions]) for row in inputs]
    else:
        exported = [profile_probability(model, profile) for profile in inputs]
    if not np.median(np.abs(exported - fitted.probabilities(inputs))) < 0.02:
        raise TfpmError("the exported model disagrees with the trained one, so none was written")
