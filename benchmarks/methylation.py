"""Cross-validate the default model's methylation vote on the folds of the measured TFs."""

from pathlib import Path

import numpy as np

from tfpm_core import predict
from tfpm_core.annotation.methylation import similarity_needed
from tfpm_core.annotation.network import run_network
from tfpm_core.models.model import Model
from training import public_data
from training.default.methylation import CLASSES, aucs, choose_vote


def cross_validate(model: Model, data: Path) -> dict[str, float]:
    """Each TF hears only from other folds, which also choose the vote's settings.

    A TF that is not called, or is like none in the other folds, is `unknown` and scores 0.5.
    """
    rows = public_data.methylation_tfs(data)
    classes = np.array([CLASSES.index(row["label"]) for row in rows])
    folds = np.array([row["fold"] for row in rows])
    called = predict([row["sequence"] for row in rows], model)
    similarities = np.zeros((len(rows), len(rows)))
    for index, (row, prediction) in enumerate(zip(rows, called, strict=True)):
        if prediction.tf_call == "yes":
            # a TF that the graph does not compare gives one zero, which fills its row
            similarities[index] = run_network(model.graph, [row["sequence"]])[0].similarities

    probabilities, calls = np.full(len(rows), 0.5), np.full(len(rows), -1)
    for fold in set(folds):
        others = np.flatnonzero(folds != fold)
        vote = choose_vote(similarities[np.ix_(others, others)], classes[others], folds[others])
        for index in np.flatnonzero(folds == fold).tolist():
            found = similarities[index, others]
            nearest = model.card["measured_tfs"][others[found.argmax()]]
            family, thresholds = called[index].family or "", model.typed_card.thresholds
            if found.max() >= similarity_needed(thresholds, family, nearest["family"]):
                preferences = vote.preferences(found, classes[others])
                probabilities[index], calls[index] = preferences[0], preferences[1:].argmax()
    against_minus, against_rest = aucs(probabilities, classes)
    return {
        "auc_plus_against_minus": against_minus,
        "auc_plus_against_rest": against_rest,
        "coverage": float((calls >= 0).mean()),
        "three_class_accuracy_of_calls": float((calls == classes)[calls >= 0].mean()),
        "three_class_accuracy_unknown_wrong": float((calls == classes).mean()),
    }
