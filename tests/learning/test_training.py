import json
import os
import random
from pathlib import Path

import pytest
from conftest import (
    FIXED,
    LABELLED,
    PSSMS,
    TABLE,
    TEST_SET,
    fasta_of,
    measures,
)

from tfpm_core import (
    Recipe,
    predict,
    train,
)
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.loading import load_dataset
from tfpm_core.models.predictor import ExtraInputs


@pytest.mark.parametrize("classifier", ["svm", "forest", "xgboost"])
@pytest.mark.parametrize("profiles", [None, PSSMS])
def test_the_model_file_scores_as_the_fitted_classifier(tmp_path, classifier, profiles):
    recipe = Recipe(
        classifier,
        alphabet=8,
        gap=0,
        max_lag=1,
        ranker="forest",
        top=12,
        c=[1, 8] if classifier == "svm" else None,
    )
    card = train(
        LABELLED, tmp_path / "m.onnx", task="dbp", recipe=recipe, profiles=profiles, threads=1
    )
    data = load_dataset(LABELLED, recipe, ExtraInputs(profiles), 1)
    rows = predict(TABLE[0], tmp_path / "m.onnx", profiles=profiles)
    expected = fit(data, recipe, 1).probabilities(data)
    assert [row.dbp_probability for row in rows] == pytest.approx(expected, abs=0.011)
    assert len(card["input"]["columns"]) == 12


def test_full_search_then_a_test_set(tfpm):
    tfpm("train", *TABLE, "--task", "tf", "-o", "m.onnx").succeeded()
    assert json.loads(tfpm("card", "m.onnx").out)["chosen"]["search_auc"] > 0.8
    outcome = tfpm("evaluate", *TEST_SET, "--model", "m.onnx", "--plot", "curves.png")
    assert measures(outcome)["auc"] > 0.6
    assert all(
        float(row["low"]) <= float(row["value"]) <= float(row["high"]) for row in outcome.rows[:6]
    )
    assert Path("curves.png").read_bytes().startswith(b"\x89PNG")


def write_twins(changed):
    """Give each sequence a twin with the other label, identical or with `changed` residues."""
    draw = random.Random(0)
    sequences = [protein.sequence for protein in LABELLED.proteins]
    twins = ["".join(draw.choices("ADKL", k=changed)) + text[changed:] for text in sequences]
    Path("a.fa").write_text(fasta_of(enumerate(sequences[:30] + twins[30:])))
    Path("b.fa").write_text(fasta_of(enumerate(twins[:30] + sequences[30:], 100)))
    return "--positive", "a.fa", "--negative", "b.fa"


@pytest.mark.parametrize(
    ("changed", "cause"), [(0, "conflicting labels: 60"), (3, "reverses the ranking")]
)
def test_train_refuses_labels_that_would_mislead(tfpm, changed, cause):
    command = ("train", *write_twins(changed), *FIXED, "--task", "tf", "-o", "m.onnx")
    tfpm(*command).refused(cause)
    assert sorted(os.listdir()) == ["a.fa", "b.fa"]
    tfpm(*command, "--allow-leaks").succeeded()
