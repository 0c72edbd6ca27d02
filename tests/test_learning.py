import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, PROTEINS, QUERIES, STORED, TABLE, TEST_SET, fasta_of, rows_of
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core import Labelled, Recipe, load_model, predict, train
from tfpm_core.learning import svm
from tfpm_core.learning.classifiers import fit
from tfpm_core.learning.dataset import load_dataset
from tfpm_core.learning.evaluation import cross_validate
from tfpm_core.learning.folds import homolog_groups, identical_groups, jackknife_folds, make_folds
from tfpm_core.learning.metrics import Scored
from tfpm_core.learning.ranking import ImportanceSelector
from tfpm_core.profiles.profile import Profile
from tfpm_core.scoring import profile_probability, windows_of

LABELLED = Labelled.from_table(TABLE[0], TABLE[2])
PSSMS = STORED / "labelled_pssms.npz"
FIXED = ("--alphabet", 8, "--gap", 0)


def measures(outcome):
    return {row["measure"]: float(row["value"]) if row["value"] else None for row in outcome.rows}


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8)), min_size=2, max_size=40))
def test_measures_agree_with_scikit_learn(pairs):
    labels, scores = np.array([(True, 3), (False, 5), *pairs]).T
    scores = scores / 8
    values = Scored(labels, scores).values()
    assert values["auc"] == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert values["average_precision"] == pytest.approx(
        metrics.average_precision_score(labels, scores)
    )
    assert values["mcc"] == pytest.approx(metrics.matthews_corrcoef(labels, scores >= 0.5))
    assert values["specificity"] == pytest.approx(
        metrics.recall_score(labels, scores >= 0.5, pos_label=0)
    )


def test_search_agrees_with_grid_search_cv():
    data = load_dataset(LABELLED, Recipe(alphabet=5, gap=1), None, None, 1)
    folds, grid = make_folds(data.labels, data.groups, 4, 0), svm.FIRST_PAPER
    settings = {"svc__C": grid.c, "svc__gamma": grid.gamma}
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), SVC()), settings, scoring="roc_auc", cv=folds
    )
    theirs.fit(data.inputs, data.labels)
    assert svm.search(data.inputs, data.labels, folds, grid, 2).score == pytest.approx(
        theirs.best_score_, abs=1e-3
    )


def test_jackknife_agrees_with_leave_one_out():
    recipe = Recipe(c=[4], gamma=[8])
    data = load_dataset(LABELLED, recipe, PSSMS, None, 1)
    ours = cross_validate(data, recipe, jackknife_folds(data.groups), 2, by_sign=True)
    theirs = cross_val_predict(
        SVC(C=4, gamma=8), data.inputs, data.labels, cv=LeaveOneOut(), method="decision_function"
    )
    assert ours == pytest.approx(1 / (1 + np.exp(-theirs)), abs=2e-3)


def test_copies_and_homologs_share_a_fold():
    sequences = [protein.sequence for protein in LABELLED.proteins]
    relatives = [
        "".join("A" if at % 5 == 0 else r for at, r in enumerate(text)) for text in sequences
    ]
    labels = np.array(list(LABELLED.labels) * 2)
    for groups in (identical_groups(sequences * 2), homolog_groups(sequences + relatives, 1)):
        for _, test in make_folds(labels, groups, 3, 0):
            assert {row % 60 for row in test if row < 60} == {row % 60 for row in test if row >= 60}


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
    data = load_dataset(LABELLED, recipe, profiles, None, 1)
    rows = predict(TABLE[0], tmp_path / "m.onnx", profiles=profiles)
    expected = fit(data, recipe, 1).probabilities(data.inputs)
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


def test_proteins_seen_in_training_are_measured_apart(tfpm):
    Path("mixed.fa").write_text(
        (DATA / "test_positive.fasta").read_text() + (DATA / "train_positive.fasta").read_text()
    )
    found = measures(
        tfpm("evaluate", "--positive", "mixed.fa", *TEST_SET[2:], "--model", STORED / "model.onnx")
    )
    assert (found["positives"], found["seen_positives"], found["seen_auc"]) == (12, 30, None)
    assert (
        found["auc"]
        == measures(tfpm("evaluate", *TEST_SET, "--model", STORED / "model.onnx"))["auc"]
    )


def test_selection_cannot_leak_unawares(tfpm):
    """On noise, only a selection that has seen the labels can look good."""
    noise = np.random.default_rng(0).normal(size=(60, 400)).round(3)
    lines = [["id", *(f"x{n}" for n in range(400))]]
    lines += [
        [protein.id, *map(str, row)] for protein, row in zip(LABELLED.proteins, noise, strict=True)
    ]
    Path("f.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    selector = ("--ranker", "forest", "--top", 12)
    tfpm("select", "f.tsv", *TABLE[1:], *selector, "-o", "s.tsv").succeeded()
    evaluate = ("evaluate", *TABLE, "--folds", 4, "--features")
    tfpm(*evaluate, "s.tsv").refused("would leak them")
    assert measures(tfpm(*evaluate, "s.tsv", "--allow-leaks"))["auc"] > 0.8
    assert measures(tfpm(*evaluate, "f.tsv", *selector))["auc"] < 0.7

    tfpm("train", *TABLE, "--features", "s.tsv", "--task", "tf", "-o", "m.onnx").succeeded()
    tfpm("predict", TABLE[0], "--model", "m.onnx").refused("needs --features")
    tfpm("predict", TABLE[0], "--model", "m.onnx", "--features", STORED / "features.tsv").refused(
        "lacks columns"
    )
    assert len(tfpm("predict", TABLE[0], "--model", "m.onnx", "--features", "f.tsv").rows) == 60


def test_select_chooses_k_and_its_table_trains_a_model_that_needs_none(tfpm):
    extras = ("--ranking", "ranking.tsv", "--plot", "k.png")
    tfpm(
        "select", STORED / "features.tsv", *TABLE[1:], "--top", 6, "-o", "s.tsv", *extras
    ).succeeded()
    ranking = rows_of(Path("ranking.tsv").read_text())
    assert list(rows_of(Path("s.tsv").read_text())[0])[1:] == [
        row["feature"] for row in ranking[:6]
    ]
    assert Path("k.png").stat().st_size > 5000
    tfpm("evaluate", *TABLE, "--features", "s.tsv").refused("would leak them")
    tfpm("train", *TABLE, "--features", "s.tsv", "--task", "methyl", "-o", "m.onnx").succeeded()
    assert {row["methyl_call"] for row in tfpm("predict", TABLE[0], "--model", "m.onnx").rows} == {
        "methylated",
        "unmethylated",
    }


def test_selector_is_a_transformer_that_finds_the_signal():
    values = np.random.default_rng(0).normal(size=(80, 12))
    selector = ImportanceSelector("xgboost").fit(values, values[:, 7] > 0)
    assert selector.transform(values).tolist() == values[:, [7]].tolist()


def test_a_feature_table_cannot_stand_for_other_proteins_or_hold_the_labels(tfpm):
    ids = [protein.id for protein in LABELLED.proteins]
    Path("other.fa").write_text(
        fasta_of(
            (id_, protein.sequence[::-1])
            for id_, protein in zip(ids, LABELLED.proteins, strict=True)
        )
    )
    table = ("--features", STORED / "features.tsv")
    tfpm("evaluate", "other.fa", *TABLE[1:], *table).refused("is of another sequence")
    tfpm("evaluate", *TABLE, "--features", TABLE[2]).refused("column label is the labels")
    tfpm("select", TABLE[2], *TABLE[1:]).refused("column label is the labels")


def test_a_perfect_score_on_few_proteins_is_not_certain():
    rows = Scored([True] * 12 + [False] * 3, [0.9] * 12 + [0.1] * 3).measures(np.arange(15))
    assert rows[0] == ("sensitivity", 1, pytest.approx(0.7575, abs=1e-4), 1)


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


def test_audit(tfpm):
    Path("a.fa").write_text(
        fasta_of(
            [("max", PROTEINS["MAX"]), ("max2", PROTEINS["MAX"].lower()), ("jun", PROTEINS["JUN"])]
        )
    )
    Path("b.fa").write_text(fasta_of([("jun", PROTEINS["JUN"]), ("hbb", PROTEINS["HBB"])]))
    outcome = tfpm(
        "audit",
        "--positive",
        "a.fa",
        "--negative",
        "b.fa",
        "--test-positive",
        QUERIES,
        "--test-negative",
        TEST_SET[3],
    )
    found = {row["check"]: (int(row["count"]), row["ids"]) for row in outcome.rows}
    assert found["training_duplicate_positives"] == (1, "max = max2")
    assert found["training_conflicting_sequences"] == (1, "jun = jun")
    assert found["training_repeated_ids"] == (1, "jun")
    assert found["test_in_training"] == (2, "MAX = max; HBB = hbb")
    assert found["test_in_training_with_opposite_label"] == (1, "HBB = hbb")


def test_unusable_recipes_are_refused(tfpm):
    tfpm("evaluate", *TABLE, *FIXED, "--folds", 40).refused("40 folds need 40 distinct proteins")
    tfpm("evaluate", *TABLE, "--model", "default", "--gap", 1).refused("carries its own recipe")
    tfpm("evaluate", *TABLE, "--top", 5).refused("--top needs --ranker")
    tfpm("evaluate", TABLE[0]).refused("PROTEINS with --labels")
    tfpm("train", *TABLE, "--task", "tf", "--classifier", "cnn", "-o", "m").refused(
        "give --profiles"
    )


@pytest.mark.parametrize(("length", "residues"), [(1500, 200), (304, 17), (100, 90)])
def test_cnn_skips_padding_with_the_same_result(length, residues):
    from tfpm_core.learning.cnn import Network, trimmed

    generator, network = np.random.default_rng(0), Network(length)
    values = generator.integers(-5, 9, (residues, 20), dtype=np.int16)
    windows = windows_of(Profile("pssm", "A" * residues, values), length)
    network(windows)
    # without biases, padding would count for nothing
    network.set_weights([generator.normal(0, 0.04, w.shape) for w in network.get_weights()])
    short = trimmed(windows, residues)
    assert short.shape[-1] < residues + 64
    assert np.allclose(network(short), network(windows), atol=1e-6)


def test_cnn_is_seeded_and_scores_long_proteins_in_windows(tfpm):
    recipe = ("--classifier", "cnn", "--profiles", PSSMS, "--input-length", 48, "--epochs", 1)
    tables = []
    for name in ("a.onnx", "b.onnx"):
        tfpm("train", *TABLE, "--task", "tf", *recipe, "-o", name).succeeded()
        tables.append(tfpm("predict", TABLE[0], "--model", name, "--profiles", PSSMS).rows)
    assert tables[0] == tables[1]
    assert len({row["tf_probability"] for row in tables[0]}) > 10

    values = np.random.default_rng(0).integers(-5, 9, (130, 20), dtype=np.int16)
    long = Profile("pssm", "A" * 130, values)
    assert np.array_equal(windows_of(long, 48)[-1], values[-48:].T)
    model = load_model("a.onnx")
    each = [
        profile_probability(model, long._replace(values=values[at : at + 48]))
        for at in (0, 24, 48, 72, 82)
    ]
    assert profile_probability(model, long) == max(each)
