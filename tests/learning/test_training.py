import json
import os
import pickle
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas
import pytest
from conftest import (
    FIXED,
    LABELLED,
    PROTEINS,
    PSSMS,
    QUERIES,
    TABLE,
    TEST_SET,
    fasta_of,
    measures,
)

from tfpm_core import (
    Labelled,
    Recipe,
    TfpmError,
    predict,
    train,
)
from tfpm_core.external import threads
from tfpm_core.external.threads import Work
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import Dataset, FeatureSpace
from tfpm_core.learning.loading import load_dataset, with_homology
from tfpm_core.learning.metrics import Scored
from tfpm_core.models.predictor import ExtraInputs
from tfpm_core.records.residues import AMINO_ACIDS


@pytest.mark.parametrize("classifier", ["svm", "forest", "xgboost"])
@pytest.mark.parametrize("profiles", [None, PSSMS])
def test_the_model_file_scores_as_the_fitted_classifier(tmp_path, classifier, profiles):
    recipe = Recipe(
        classifier,
        alphabet=8,
        gap=0,
        max_lag=1,
        group_homologs=False,
        ranker="forest",
        top=12,
        c=[1, 8] if classifier == "svm" else None,
    )
    card = train(
        LABELLED, tmp_path / "m.onnx", task="dbp", recipe=recipe, profiles=profiles, threads=1
    )
    data = load_dataset(LABELLED, recipe, ExtraInputs(profiles))
    rows = predict(TABLE[0], tmp_path / "m.onnx", profiles=profiles)
    expected = fit(data, recipe, Work()).probabilities(data)
    assert [row.dbp_probability for row in rows] == pytest.approx(expected, abs=0.011)
    assert len(card["input"]["columns"]) == 12


def test_full_search_then_a_test_set(tfpm):
    tfpm("train", *TABLE, "--method", "rgdc", "--task", "tf", "-o", "m.onnx").succeeded()
    assert json.loads(tfpm("card", "m.onnx").out)["chosen"]["search_auc"] > 0.7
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
    command = (
        "train",
        *write_twins(changed),
        *FIXED,
        "--no-group-homologs",
        "--task",
        "tf",
        "-o",
        "m.onnx",
    )
    tfpm(*command).refused(cause)
    assert sorted(os.listdir()) == ["a.fa", "b.fa"]
    tfpm(*command, "--allow-leaks").succeeded()


def random_sequences(count, seed, letters=AMINO_ACIDS):
    draw = random.Random(seed)
    return ["".join(draw.choices(letters, k=draw.randint(60, 120))) for _ in range(count)]


def calls(model, sequences):
    return [row.call for row in predict(sequences, model)]


def test_the_default_model_file_scores_as_the_fitted_classifier(tmp_path):
    card = train(LABELLED, tmp_path / "m.onnx", task="tf")
    recipe = Recipe().completed(has_extra_inputs=False)
    data = with_homology(load_dataset(LABELLED, recipe, ExtraInputs()), recipe, Work())
    fitted = fit(data, recipe, Work())
    rows = predict(TABLE[0], tmp_path / "m.onnx")
    assert [row.tf_probability for row in rows] == pytest.approx(
        fitted.probabilities(data), abs=2e-4
    )
    assert (card["recipe"]["classifier"], card["thresholds"]) == (
        "homology",
        {"tf": fitted.threshold},
    )


def test_the_default_recipe_learns_a_class_that_only_homology_decides(tmp_path):
    """Each positive family has a negative one with the very same composition."""
    families = random_sequences(20, seed=0)
    backwards = [text[::-1] for text in families]

    def members(sequences, start):
        return [text[start : start + 55] for text in sequences]

    training = Labelled.from_fasta(
        *(members(one, 0) + members(one, 3) for one in (families, backwards))
    )
    train(training, tmp_path / "m.onnx", task="family")
    assert calls(tmp_path / "m.onnx", members(families, 8)) == ["yes"] * 20
    assert calls(tmp_path / "m.onnx", members(backwards, 8)) == ["no"] * 20


def test_the_default_recipe_learns_a_rare_class_that_only_composition_decides(tmp_path):
    basic = AMINO_ACIDS + "KKKRRR"
    training = Labelled.from_fasta(random_sequences(10, 0, basic), random_sequences(200, 1))
    train(training, tmp_path / "m.onnx", task="basic")
    assert calls(tmp_path / "m.onnx", random_sequences(50, 2, basic)).count("yes") >= 35
    assert calls(tmp_path / "m.onnx", random_sequences(50, 3)).count("yes") <= 2


@pytest.mark.parametrize("classifier", ["forest", "xgboost", "svm"])
def test_the_threshold_suits_a_rare_class(tmp_path, classifier):
    """The signal is weak, so that hardly any protein is more likely a positive than not."""
    basic = AMINO_ACIDS + "KR"
    training = Labelled.from_fasta(random_sequences(25, 0, basic), random_sequences(500, 1))
    recipe = Recipe(classifier, "composition", group_homologs=False)
    card = train(training, tmp_path / "m.onnx", task="basic", recipe=recipe)
    found = calls(tmp_path / "m.onnx", random_sequences(200, 2, basic)).count("yes")
    false = calls(tmp_path / "m.onnx", random_sequences(200, 3)).count("yes")
    assert card["thresholds"]["basic"] < 0.5
    assert found >= 50 and false <= 20


def test_an_svm_with_a_tiny_c_still_separates(tmp_path):
    """Its decision values are minute, and each fold's have an offset of their own."""
    labelled = Labelled(LABELLED.proteins[1:], LABELLED.labels[1:])
    train(
        labelled,
        tmp_path / "m.onnx",
        task="tf",
        recipe=Recipe(gap=0, alphabet=8, c=0.01, gamma=0.001),
    )
    rows = predict(TABLE[0], tmp_path / "m.onnx")
    assert np.ptp([row.tf_probability for row in rows]) > 0.5
    assert np.mean([row.tf_call == "yes" for row in rows] == np.array(LABELLED.labels)) > 0.7


def test_a_model_that_cannot_separate_its_training_set_is_refused(tfpm):
    Path("f.tsv").write_text("id\tx\n" + "".join(f"{one.id}\t1\n" for one in LABELLED.proteins))
    command = ("train", *TABLE, "--features", "f.tsv", "--task", "tf", "-o", "m.onnx")
    tfpm(*command, "--classifier", "forest").refused("cannot tell even its own training proteins")
    tfpm(*command, "--classifier", "xgboost").refused("XGBoost learned nothing")
    assert os.listdir() == ["f.tsv"]


def test_a_class_that_is_one_family_is_learned_but_not_cross_validated(tfpm):
    family = [PROTEINS["GFP"][start : start + 100] for start in range(0, 100, 10)]
    Path("a.fa").write_text(fasta_of(enumerate(family)))
    files = ("--positive", "a.fa", "--negative", TABLE[0])
    assert (
        "only 1 group(s)" in tfpm("train", *files, "--task", "gfp", "-o", "m.onnx").succeeded().err
    )
    assert calls("m.onnx", QUERIES) == ["no", "no", "no", "yes"]
    tfpm("evaluate", *files).refused("too few to measure how well new families are found")
    assert measures(tfpm("evaluate", *files, "--no-group-homologs"))["auc"] == 1


def test_any_word_names_the_columns_and_messages_through_every_stage(tfpm):
    tfpm("train", *TABLE, "--task", "5mC-EC2.1", "-o", "m.onnx").succeeded()
    outcome = tfpm("predict", QUERIES, "--model", "m.onnx")
    columns = ["id", "length", "status", "5mC-EC2.1_probability", "5mC-EC2.1_call", "note"]
    assert list(outcome.rows[0]) == columns
    assert "called 5mC-EC2.1: 1" in outcome.err

    rows = pickle.loads(pickle.dumps(predict({"MAX": PROTEINS["MAX"], "short": "MK"}, "m.onnx")))
    assert pandas.DataFrame(rows)["5mC-EC2.1_call"].fillna("").tolist() == ["yes", ""]

    Path("in.fa").write_text(QUERIES.read_text() + ">short\nMK\n")
    tfpm("split", "in.fa", "-o", "parts").succeeded()
    tfpm("predict", "parts/part_00001.fasta", "--model", "m.onnx", "-o", "1.tsv").succeeded()
    tfpm("merge", "in.fa", "1.tsv", "-o", "all.tsv").succeeded()
    assert Path("all.tsv").read_text() == tfpm("predict", "in.fa", "--model", "m.onnx").out
    page = tfpm("report", "all.tsv").succeeded().out
    assert "<b>1</b> Called 5mC-EC2.1" in page
    assert "DNA binders" not in page


@pytest.mark.parametrize("task", ["", "=1+1", "a\tb;c", "all", "skipped", None])
def test_what_cannot_name_a_column_is_refused(tmp_path, task):
    with pytest.raises(TfpmError, match="--task must be a word"):
        train(LABELLED, tmp_path / "m.onnx", task=task)


def test_the_training_sequences_can_be_kept_out_of_a_model(tfpm):
    command = ("train", *TABLE, "--task", "tf", "-o", "m.onnx")
    sequence = LABELLED.proteins[0].sequence.encode()
    assert "holds the training sequences" in tfpm(*command, *FIXED).err
    assert sequence in Path("m.onnx").read_bytes()
    tfpm(*command, *FIXED, "--no-sequences").succeeded()
    assert sequence not in Path("m.onnx").read_bytes()
    tfpm(*command, "--no-sequences").refused("needs its sequences")


def test_a_long_fit_logs_the_time_left(tfpm, monkeypatch):
    monkeypatch.setattr(threads, "SECONDS_BETWEEN_LINES", 0)
    command = ("train", *TABLE, "--task", "tf", "-o", "m.onnx")
    assert "30 of 60 proteins aligned; about 1 min left" in tfpm(*command).err
    assert tfpm(*command, "--quiet").err == ""


@pytest.mark.parametrize("classifier", ["svm", "forest"])
def test_a_selection_does_not_flatter_the_scores_that_set_the_threshold(classifier):
    """Among many columns of noise, some fit the labels by chance."""
    recipe = Recipe(classifier, ranker="forest", top=12, search_folds=3)
    noise = np.random.default_rng(0).normal(size=(60, 600))
    space = FeatureSpace([f"x{n}" for n in range(600)])
    data = Dataset(LABELLED.proteins, np.array(LABELLED.labels), np.arange(60), noise, space)

    def held_out_auc(recipe):
        return Scored(*fit(data, recipe, Work()).held_out()).performance().auc

    assert held_out_auc(replace(recipe, group_homologs=False, threshold=0.5)) > 0.75
    assert held_out_auc(recipe) < 0.68


def test_an_svm_on_dipeptides_finds_the_gap_that_holds_the_signal(tmp_path):
    random = np.random.default_rng(0)

    def filler(length):
        return "".join(random.choice(list("AGSTE"), length))

    def protein(gap):
        return "".join(f"K{filler(gap)}W{filler(random.integers(16, 20) - gap)}" for _ in range(12))

    labelled = Labelled([protein(gap) for gap in [4] * 15 + [7] * 15], [1] * 15 + [0] * 15)
    recipe = Recipe("svm", alphabet=8, group_homologs=False)
    card = train(labelled, tmp_path / "m.onnx", task="motif", recipe=recipe)
    assert {column.split("_")[2] for column in card["input"]["columns"]} == {"g4"}
