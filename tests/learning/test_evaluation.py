from pathlib import Path

import numpy as np
import pytest
from conftest import (
    DATA,
    FIXED,
    LABELLED,
    PROTEINS,
    PSSMS,
    QUERIES,
    STORED,
    TABLE,
    TEST_SET,
    fasta_of,
    measures,
)
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from tfpm_core import Recipe, evaluate, extract_features
from tfpm_core.features.table import read_features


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


@pytest.mark.parametrize("recipe", [(), FIXED], ids=["default", "svm"])
def test_grouping_homologs_takes_away_a_score_that_rests_on_them(tfpm, recipe):
    """Each protein has a near-copy with its own label, and the labels are arbitrary."""
    sequences = [protein.sequence for protein in LABELLED.proteins]
    for name, members in (("a.fa", sequences[0::2]), ("b.fa", sequences[1::2])):
        Path(name).write_text(fasta_of(enumerate(members + [text[3:] for text in members])))
    command = ("evaluate", "--positive", "a.fa", "--negative", "b.fa", *recipe)
    leaky = measures(tfpm(*command, "--no-group-homologs"))
    assert min(leaky["auc"], leaky["baseline_auc"]) > 0.85
    outcome = tfpm(*command)
    assert max(measures(outcome)["auc"], measures(outcome)["baseline_auc"]) < 0.65
    assert "may be no better than guessing" in outcome.err


def test_it_says_whether_the_recipe_beats_the_nearest_homolog(tfpm):
    outcome = tfpm("evaluate", *TABLE)
    found = measures(outcome)
    assert found["auc"] > found["baseline_auc"] > 0.5
    assert "does not beat" not in outcome.err

    noise = np.random.default_rng(0).random(60)
    lines = [f"{protein.id}\t{x}\n" for protein, x in zip(LABELLED.proteins, noise, strict=True)]
    Path("noise.tsv").write_text("id\tx\n" + "".join(lines))
    outcome = tfpm("evaluate", *TABLE, "--features", "noise.tsv")
    assert "does not beat the nearest labelled homolog" in outcome.err
    assert measures(outcome)["baseline_auc"] == found["baseline_auc"]
    assert measures(outcome)["baseline_mcc"] == found["baseline_mcc"]


def test_no_outside_program_is_needed_and_threads_change_nothing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert evaluate(LABELLED, threads=1) == evaluate(LABELLED, threads=3)


@pytest.mark.parametrize("keeps_sequences", [True, False])
def test_near_copies_of_training_proteins_count_as_seen(tfpm, keeps_sequences):
    model, change = STORED / "model.onnx", lambda text: text[1:]
    if keeps_sequences:
        model, change = "m.onnx", lambda text: "MHHHHHH" + text[9:30] + "W" + text[31:]
        tfpm("train", *TABLE, *FIXED, "--task", "tf", "-o", model).succeeded()
    Path("a.fa").write_text(
        fasta_of((one.id, change(one.sequence)) for one in LABELLED.proteins)
        + fasta_of((name, PROTEINS[name]) for name in ("GAL4", "GFP"))
    )
    Path("labels").write_text(TABLE[2].read_text() + "GAL4\t1\nGFP\t0\n")
    found = measures(tfpm("evaluate", "a.fa", "--labels", "labels", "--model", model))
    assert [found[name] for name in ("positives", "negatives")] == [1, 1]
    assert [found[name] for name in ("seen_positives", "seen_negatives")] == [30, 30]
    calls = [row["tf_call"] == "yes" for row in tfpm("predict", "a.fa", "--model", model).rows]
    right = np.equal(calls[:60], LABELLED.labels)
    assert found["seen_accuracy"] == pytest.approx(right.mean(), abs=1e-3)
    assert (found["baseline_auc"] is not None) == keeps_sequences


def test_a_feature_table_cannot_serve_two_files_with_the_same_ids(tfpm):
    for name, start in (("a.fa", 0), ("b.fa", 30)):
        members = LABELLED.proteins[start : start + 30]
        Path(name).write_text(fasta_of((f"seq{n}", one.sequence) for n, one in enumerate(members)))
    tfpm("features", "a.fa", "--profiles", PSSMS, "--method", "aac", "-o", "a.tsv").succeeded()
    aac = ("--profiles", PSSMS, "--method", "aac", "--classifier", "forest")
    tfpm("train", *TABLE, *aac, "--task", "tf", "-o", "m.onnx").succeeded()
    with_table = ("--model", "m.onnx", "--features", "a.tsv")
    tfpm("evaluate", "--positive", "a.fa", "--negative", "b.fa", *with_table).refused(
        "repeat: seq0"
    )
    tfpm("predict", "b.fa", *with_table).refused("is of other sequences with the same ids")
    assert len(tfpm("predict", "a.fa", *with_table).rows) == 30


@pytest.mark.parametrize(("positive", "negative"), [(1, -1), (0, 1), (2, 1)])
def test_the_labels_in_any_two_numbers_are_no_feature(tfpm, positive, negative):
    pairs = zip(LABELLED.proteins, LABELLED.labels, strict=True)
    lines = [
        f"{one.id}\t{len(one.sequence)}\t{positive if label else negative}\n"
        for one, label in pairs
    ]
    Path("f.tsv").write_text("id\tlength\tgroup\n" + "".join(lines))
    tfpm("evaluate", *TABLE, "--features", "f.tsv").refused("column group is the labels")


def test_the_task_follows_the_labels_heading_or_is_asked_for(tfpm):
    def run(heading, *options):
        Path("labels").write_text(f"id\t{heading}\nMAX\t1\nhistone_H4\t1\nHBB\t0\nGFP\t0\n")
        return tfpm("evaluate", QUERIES, "--labels", "labels", "--model", "default", *options)

    binders, tfs = measures(run("DNA binding")), measures(run("label"))
    assert (binders["seen_sensitivity"], "task_dbp" in binders) == (1, True)
    assert (tfs["seen_sensitivity"], "task_tf" in tfs) == (0.5, True)
    run("dbp", "--task", "tf").refused("of dbp, but the task is tf")
    run("nuclear").refused("say with --task")
    run("nuclear", "--task", "dbp").succeeded()
    run("label", "--task", "kinase").refused("answers dbp, tf, methyl, not kinase")
    for heading in ("not_tf", "nonTF"):
        run(heading, "--task", "tf").refused("a 1 may mean a negative")
        tfpm("train", QUERIES, "--labels", "labels", "--task", "tf", "-o", "m").refused("may mean")


def write_feature(name, values):
    pairs = zip(LABELLED.proteins, values, strict=True)
    Path("f.tsv").write_text(f"id\t{name}\n" + "".join(f"{one.id}\t{x:g}\n" for one, x in pairs))


def test_row_numbers_and_nearly_the_labels_are_no_features(tfpm):
    write_feature("X", range(1, 61))
    tfpm("evaluate", *TABLE, "--features", "f.tsv").refused("column X only numbers the rows")
    write_feature("old", [not LABELLED.labels[0], *LABELLED.labels[1:]])
    tfpm("evaluate", *TABLE, "--features", "f.tsv").refused("column old is the labels")


def test_a_models_own_task_chooses_the_column(tfpm):
    tfpm("train", *TABLE, "--task", "regulator", "-o", "m.onnx").succeeded()
    pairs = zip(LABELLED.proteins, LABELLED.labels, strict=True)
    lines = [f"{one.id},{label},{not label}\n" for one, label in pairs]
    Path("labels").write_text("Protein,regulator,class\n" + "".join(lines))
    outcome = tfpm("evaluate", TABLE[0], "--labels", "labels", "--model", "m.onnx")
    assert measures(outcome)["seen_auc"] > 0.95
    assert "the labels are the column regulator" in outcome.err


def test_what_the_rows_would_note_is_said(tfpm):
    outcome = tfpm("evaluate", *TABLE, "--model", "pssm-cnn", "--profiles", PSSMS)
    assert "unreliable: the profile is from a database of only" in outcome.succeeded().err
    outcome = tfpm("evaluate", *TABLE, "--model", "rgdc-svm")
    assert "gives no answer on methyl for " in outcome.succeeded().err


def test_a_jackknife_of_a_fixed_svm_reads_profiles_and_needs_no_calibration(tfpm):
    recipe = Recipe("svm", method="aac", c=[8], gamma=[64], allow_leaks=True)
    rows = evaluate(LABELLED, recipe=recipe, folds="jackknife", profiles=PSSMS)
    accuracy = next(row.value for row in rows if row.measure == "accuracy")

    extract_features(TABLE[0], "f.tsv", profiles=PSSMS, method="aac")
    values = read_features("f.tsv").values
    calls = cross_val_predict(SVC(C=8, gamma=64), values, LABELLED.labels, cv=LeaveOneOut())
    assert accuracy == pytest.approx(np.mean(calls == LABELLED.labels), abs=1e-3)
